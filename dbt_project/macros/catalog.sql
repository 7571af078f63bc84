{# The features that have values, in catalogue order. Every model learns of features here. #}
{% macro catalog_features() %}
    {% set query %}
        select catalog.name, catalog.family, catalog.depends_on_length, families.keyed_by
        from {{ source('features', 'catalog') }} as catalog
        inner join {{ source('features', 'families') }} as families
            on catalog.family = families.name
        where families.version is not null
        order by catalog.position, catalog.name
    {% endset %}
    {% set features = [] %}
    {% for row in (run_query(query) if execute else []) %}
        {% do features.append(dict(row.dict(), column=identifier(row.name), text=literal(row.name))) %}
    {% endfor %}
    {{ return(features) }}
{% endmacro %}
