{# What we make carries this in its comment. lyricsdb/ownership.py says why. #}
{% macro our_mark() -%}
    [made by versebase]
{%- endmacro %}


{% macro is_ours(oid) -%}
    strpos(coalesce(obj_description({{ oid }}, 'pg_class'), ''), '{{ our_mark() }}') > 0
{%- endmacro %}


{% macro index_name(node, index) -%}
    {{ ([node.alias] + index.columns + ['idx']) | join('_') }}
{%- endmacro %}


{# Fail if someone else's relation has a name that these nodes need. An index goes by its table. #}
{% macro refuse_others(nodes) %}
{% set names = [] %}
{% for node in nodes %}
    {% do names.append(literal(node.schema ~ '.' ~ node.alias)) %}
    {% for index in node.config.get('indexes') or [] %}
        {% do names.append(literal(node.schema ~ '.' ~ index_name(node, index))) %}
    {% endfor %}
{% endfor %}
do $refuse$
declare
    taken constant text := (
        select string_agg(nspname || '.' || relname, ', ' order by nspname, relname)
        from pg_class
        inner join pg_namespace on pg_namespace.oid = relnamespace
        left join pg_index on indexrelid = pg_class.oid
        where nspname || '.' || relname in ({{ names | join(', ') }})
            and not {{ is_ours('coalesce(indrelid, pg_class.oid)') }}
    );
begin
    if taken is null then
        return;
    elsif not {{ is_ours("to_regclass('features.builds')") }} then
        raise 'This database is not migrated to this release. Run `versebase status` first.';
    end if;
    raise 'versebase needs these names, and did not make what has them: %. Rename or move them.',
        taken;
end
$refuse$;
{% endmacro %}


{% macro is_building() %}
    {{ return(execute and flags.WHICH in ('run', 'build', 'seed', 'retry')) }}
{% endmacro %}


{#
    Before anything is built. It runs its own query, because dbt would go on to the models after
    the failure of a hook's SQL.
#}
{% macro refuse_taken_names() %}
    {% if is_building() %}
        {% do run_query(refuse_others(
            graph.nodes.values() | selectattr('resource_type', 'in', ['model', 'seed'])
        )) %}
    {% endif %}
{% endmacro %}
