{# `staging` and `marts` as written, without dbt's prefix. #}
{% macro generate_schema_name(custom_schema_name, node) -%}
    {{ custom_schema_name or target.schema }}
{%- endmacro %}


{# Without the lock, two first runs would both try to create it. #}
{% macro postgres__create_schema(relation) %}
    {% set comments = {
        'staging': 'Raw records and ETL output, one kind of fact to a view. Built by dbt.',
        'marts': 'Songs, features, training views, profiles and results. Built by dbt.',
    } %}
    {# dbt creates schemas before it runs any hook. #}
    {% do refuse_taken_names() %}
    {% call statement('create_schema') %}
        select pg_advisory_xact_lock(hashtext('versebase.dbt'));
        create schema if not exists {{ adapter.quote(relation.schema) }};
        {% if relation.schema in comments %}
            comment on schema {{ relation.schema }} is {{ literal(comments[relation.schema]) }};
        {% endif %}
    {% endcall %}
{% endmacro %}
