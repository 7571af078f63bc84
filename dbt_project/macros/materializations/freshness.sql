{% macro step_name(node) -%}
    {{ literal(node.schema ~ '.' ~ node.alias) }}
{%- endmacro %}


{# The tables that a model reads, directly or through views. #}
{% macro upstream_steps(node) %}
    {% set steps = [] %}
    {% for parent_id in node.depends_on.nodes if parent_id.startswith('model.') %}
        {% set parent = graph.nodes[parent_id] %}
        {% do steps.extend(
            [step_name(parent)] if parent.config.materialized == 'table' else upstream_steps(parent)
        ) %}
    {% endfor %}
    {{ return(steps) }}
{% endmacro %}


{#
    Record which ETL run a table holds.
    One built from an outdated table, or with --empty, is outdated.
#}
{% macro stamp(node) %}
    insert into features.builds (step, digest)
    values (
        {{ step_name(node) }},
        (
            select etl.digest from features.builds as etl
            where etl.step = 'etl' and {{ not flags.EMPTY }} and not exists (
                select from features.builds as upstream
                where upstream.step = any(array[{{ upstream_steps(node) | join(', ') }}]::text[])
                    and upstream.digest is distinct from etl.digest
            )
        )
    )
    on conflict (step) do update set digest = excluded.digest, built_at = now();
{% endmacro %}
