{#
    Make a relation hold what the temporary view `incoming` selects, keeping what users built on it.

    Columns keep their order, and new ones go last. A column that the model no longer has is
    retired: it stays, as NULL, for as long as anything depends on it. The relation is dropped
    only if nothing depends on it, and then gets its grants back.
#}
{% macro reshape(name, kind) %}
do $reshape$
declare
    target constant text := {{ literal(name) }};
    existing regclass := to_regclass(target);
    is_incompatible boolean;
    has_retired boolean;
    grants text;
    dependents text;
    columns text;
begin
    create temporary table shape on commit drop as
    select
        attname as name,
        format_type(new.atttypid, new.atttypmod) as new_type,
        format_type(old.atttypid, old.atttypmod) as old_type,
        row_number() over (order by old.attnum, new.attnum) as place
    from (select * from pg_attribute where attrelid = 'pg_temp.incoming'::regclass) as new
    full join (
        select * from pg_attribute where attrelid = existing and attnum > 0 and not attisdropped
    ) as old using (attname);

    select bool_or(new_type <> old_type), bool_or(new_type is null)
    into is_incompatible, has_retired
    from shape;
    is_incompatible := is_incompatible
        or (select relkind <> '{{ "r" if kind == "table" else "v" }}' from pg_class where oid = existing);

    if is_incompatible {% if kind == 'view' %}or has_retired{% endif %} then
        select string_agg(
            format(
                'grant %s %s on %s to %s %s;',
                privilege_type,
                '(' || quote_ident(column_name) || ')',
                target,
                case grantee when 0 then 'public' else grantee::regrole::text end,
                case when is_grantable then 'with grant option' end
            ),
            ''
        )
        into grants
        from (
            select null as column_name, relacl as acl from pg_class where oid = existing
            union all
            select attname, attacl from pg_attribute
            where attrelid = existing
                and attname in (select name from shape where new_type is not null)
        ) as lists, aclexplode(acl);
        begin
            execute format(
                'drop %s %s',
                (select case relkind when 'v' then 'view' else 'table' end
                 from pg_class where oid = existing),
                target
            );
            existing := null;
            delete from shape where new_type is null;
        exception when dependent_objects_still_exist then
            get stacked diagnostics dependents = pg_exception_detail;
            if is_incompatible then
                raise '% has to change its type, but %. Nothing was dropped.',
                    existing, replace(dependents, E'\n', ', and ');
            end if;
        end;
    end if;

    {% if kind == 'view' %}
        select string_agg(
            case
                when new_type is null then format('null::%s as %I', old_type, name)
                else quote_ident(name)
            end,
            ', ' order by place
        )
        into columns
        from shape;
        execute format(
            'create or replace view %s as select %s from (%s) as model',
            target, columns, rtrim(pg_get_viewdef('pg_temp.incoming'), ';')
        );
    {% else %}
        if existing is null then
            execute format('create table %s as table pg_temp.incoming', target);
        else
            execute format('truncate %s', target);
            select string_agg(format('add column %I %s', name, new_type), ', ' order by place)
            into columns
            from shape
            where old_type is null;
            if columns is not null then
                execute format('alter table %s %s', target, columns);
            end if;
            select string_agg(quote_ident(name), ', ') into columns
            from shape
            where new_type is not null;
            execute format('insert into %s (%s) select %2$s from pg_temp.incoming', target, columns);
        end if;
    {% endif %}

    if existing is null and grants is not null then
        execute grants;
    end if;
    drop table shape;
end
$reshape$;
{% endmacro %}
