{% macro retired_comment() -%}
    'Retired, and always NULL. It goes once no view depends on it.'
{%- endmacro %}


{#
    Comment on a relation and all of its columns. A column that the model's YAML leaves out takes
    the comment of the same column in the model's inputs, which is how features get theirs.
#}
{% macro describe(node, kind) %}
{% set name = qualified_name(node) %}
{% set described = {} %}
{% for column in node.columns.values() if column.description %}
    {% do described.update({column.name: column.description | trim}) %}
{% endfor %}
comment on {{ kind }} {{ name }} is {{ literal(node.description | trim ~ ' ' ~ our_mark()) }};
do $describe$
declare
    target constant regclass := {{ literal(name) }};
begin
    execute (
        with inherited as (
            select attname, min(col_description(attrelid, attnum)) as description
            from pg_rewrite
            inner join pg_depend on classid = 'pg_rewrite'::regclass and objid = pg_rewrite.oid
            inner join pg_attribute on (attrelid, attnum) = (refobjid, refobjsubid)
            where ev_class = 'pg_temp.incoming'::regclass
            group by attname
        ),

        wanted as (
            select
                stored.attname,
                col_description(target, stored.attnum) as old_description,
                case when incoming.attname is null then {{ retired_comment() }} else coalesce(
                    {{ literal(tojson(described)) }}::jsonb ->> stored.attname,
                    {{ literal(node.config.meta.get('comment_prefix', '')) }}
                    || inherited.description
                ) end as description
            from pg_attribute as stored
            left join pg_attribute as incoming
                on incoming.attrelid = 'pg_temp.incoming'::regclass
                and incoming.attname = stored.attname
            left join inherited on inherited.attname = stored.attname
            where stored.attrelid = target and stored.attnum > 0 and not stored.attisdropped
        )

        select coalesce(
            string_agg(format('comment on column %s.%I is %L;', target, attname, description), ''),
            ''
        )
        from wanted
        where description is distinct from old_description
    );
end
$describe$;
{% endmacro %}
