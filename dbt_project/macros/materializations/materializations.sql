{#
    dbt's own materializations drop with CASCADE, which silently deletes users' views.
    These change each relation in place, in one transaction: see reshape().
#}

{% materialization view, adapter='postgres' %}
    {{ return(materialize('view', sql)) }}
{% endmaterialization %}


{% materialization table, adapter='postgres' %}
    {{ return(materialize('table', sql)) }}
{% endmaterialization %}


{% materialization seed, adapter='postgres' %}
    {% do store_result('agate_table', response='OK', agate_table=load_agate_table()) %}
    {{ return(materialize('table', seed_query(model))) }}
{% endmaterialization %}


{% macro materialize(kind, query) %}
    {% call statement('lock') %}{{ take_turn() }}{% endcall %}
    {{ run_hooks(pre_hooks) }}
    {% call statement('rebuild') %}
        {% if kind == 'table' and model.resource_type == 'model' %}{{ stamp(model) }}{% endif %}
        {{ rebuild(model, kind, query) }}
    {% endcall %}
    {% set grants = config.get('grants') %}
    {# Never revoke: a grant that the project does not list is the user's own. #}
    {% if grants %}{% do apply_grants(this, grants, should_revoke=false) %}{% endif %}
    {{ run_hooks(post_hooks) }}
    {% do adapter.commit() %}
    {% call noop_statement('main', 'OK') %}{{ query }}{% endcall %}
    {{ return({'relations': []}) }}
{% endmacro %}


{% macro qualified_name(node) -%}
    {{ identifier(node.schema) }}.{{ identifier(node.alias) }}
{%- endmacro %}


{% macro rebuild(node, kind, query) %}
    {% set name = qualified_name(node) %}
    {# Again, since the run may have waited long for its turn. #}
    {{ refuse_others([node]) }}
    create temporary view incoming as
    {{ query }}
    ;
    {{ reshape(name, kind) }}
    {% if kind == 'table' %}
        {% for index in node.config.get('indexes') or [] %}
            create {{ 'unique' if index.get('unique') }} index if not exists
            {{ identifier(index_name(node, index)) }}
            on {{ name }} ({{ index.columns | join(', ') }});
        {% endfor %}
        {# The planner needs to know the keys. Sampling every feature would take many seconds. #}
        {% set keys = node.config.get('indexes', []) | map(attribute='columns') | sum(start=[]) %}
        analyze {{ name }}
        {% if node.config.meta.get('is_wide') %}({{ keys | join(', ') }}){% endif %};
    {% endif %}
    {{ describe(node, kind) }}
    drop view pg_temp.incoming;
{% endmacro %}


{# Wait for the ETL, for readers that need the marts to hold still, and for other dbt runs. #}
{% macro take_turn() %}
    do $$ begin
        -- Ends the query of a killed dbt, which would otherwise run on and keep its locks.
        set local client_connection_check_interval = 500;
    exception when invalid_parameter_value then
        null; -- servers on Windows lack it
    end $$;
    set local jit = off;
    {% if not env_var('VERSEBASE_BUILD_LOCKED', '') %}
        select pg_advisory_xact_lock(hashtext('versebase.build'));
        select pg_advisory_xact_lock(hashtext('versebase.use of the marts'));
    {% endif %}
    select pg_advisory_xact_lock(hashtext('versebase.dbt'));
{% endmacro %}
