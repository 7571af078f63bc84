{#
    Aggregate every feature over groups of songs, giving a row for each group and feature.

    `members` names a relation with song_id and the `keys`. `aggregates` maps each output column to
    an expression in which {value} is the feature, and {length} is the song's length on the scale
    that suits the feature: counts grow with the number of words, and ratios with its logarithm.

    Aggregating columns and then unnesting is many times faster than the reverse. Batches keep a
    parallel plan under PostgreSQL's limit of 1,664 columns.
#}
{% macro summarise_features(members, keys, aggregates) %}
    {% for batch in catalog_features() | batch(250) | list or [[]] %}
        {{ 'union all' if not loop.first }}
        select {% for key in keys %}grouped.{{ key }}, {% endfor %}summary.*
        from (
            select
                {% for key in keys %}members.{{ key }},{% endfor %}
                {% for name, expression in aggregates.items() %}
                    array[
                        {%- for feature in batch %}
                            {{ expression
                                | replace('{length}', 'members.words' if feature.name.endswith('_count') else 'members.log_words')
                                | replace('{value}', 'features.' ~ feature.column) }}
                            {{- ',' if not loop.last }}
                        {%- endfor %}
                    ]::double precision[] as {{ name }}{{ ',' if not loop.last }}
                {% endfor %}
            from {{ ref('song_features') }} as features
            inner join {{ members }} as members on features.song_id = members.song_id
            group by ({% for key in keys %}members.{{ key }}{{ ', ' if not loop.last }}{% endfor %})
        ) as grouped
        cross join lateral unnest(
            array[{{ batch | map(attribute='text') | join(', ') }}]::text[]
            {%- for name in aggregates %}, grouped.{{ name }}{% endfor %}
        ) as summary (feature, {{ aggregates | join(', ') }})
    {% endfor %}
{% endmacro %}


{# song_features with each value as (value - centre) / spread, from feature_statistics. #}
{% macro scaled_features(centre, spread) %}
    {% set statistics = ref('feature_statistics') %}
    select
        features.song_id
        {#- PostgreSQL runs each of these subqueries once, and only for the columns asked for. #}
        {%- for feature in catalog_features() %},
            (
                (
                    features.{{ feature.column }}
                    - (select {{ centre }} from {{ statistics }} where feature = {{ feature.text }})
                )
                / (select nullif({{ spread }}, 0) from {{ statistics }} where feature = {{ feature.text }})
            )::real as {{ feature.column }}
        {%- endfor %}
    from {{ ref('song_features') }} as features
{% endmacro %}
