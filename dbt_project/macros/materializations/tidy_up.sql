{#
    After a run, when our own views have let go of them: drop the retired columns of tables, name
    the views that still hold one, and forget the stamps of tables that are no longer models.
#}
{% macro tidy_up() %}
{% if is_building() %}
    {% set steps = [] %}
    {% for node in graph.nodes.values() if node.config.materialized == 'table' %}
        {% do steps.append(step_name(node)) %}
    {% endfor %}
    {% set retired %}
        select objoid::regclass as relation, attname, attnum, relkind
        from pg_description
        inner join pg_attribute on (attrelid, attnum) = (objoid, objsubid)
        inner join pg_class on pg_class.oid = objoid
        where description = {{ retired_comment() }} and {{ is_ours('objoid') }}
    {% endset %}
    {% call statement('tidy_up', fetch_result=true) %}
        {{ take_turn() }}
        delete from features.builds where step not in ('etl', {{ steps | join(', ') }});
        do $$
        declare
            retired record;
        begin
            for retired in {{ retired }} and relkind = 'r' loop
                begin
                    execute format(
                        'alter table %s drop column %I', retired.relation, retired.attname
                    );
                exception when dependent_objects_still_exist then
                    null; -- named below
                end;
            end loop;
        end $$;
        select
            relation::text,
            string_agg(distinct attname, ', '),
            string_agg(distinct ev_class::regclass::text, ', ')
        from ({{ retired }}) as retired
        inner join pg_depend on (refobjid, refobjsubid) = (relation, attnum)
        inner join pg_rewrite on classid = 'pg_rewrite'::regclass and objid = pg_rewrite.oid
        group by relation
        order by 1
    {% endcall %}
    {% do adapter.commit() %}
    {% for relation, columns, views in load_result('tidy_up').table %}
        {% do print(
            'Retired columns of ' ~ relation ~ ' (' ~ columns | truncate(120)
            ~ ') are NULL from now on. They are still read by: ' ~ views ~ '.'
        ) %}
    {% endfor %}
{% endif %}
{% endmacro %}
