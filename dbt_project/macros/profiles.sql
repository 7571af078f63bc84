{# Each feature within each group of `members`, and how far that lies from the whole corpus. #}
{% macro profiles(members, keys) %}
    select
        {% for key in keys %}summaries.{{ key }}, {% endfor %}
        summaries.feature,
        summaries.song_count::integer,
        summaries.mean,
        summaries.deviation,
        (summaries.mean - corpus.mean) / nullif(corpus.deviation, 0) as z_score
    from (
        {{ summarise_features(members, keys, {
            'song_count': 'count({value})',
            'mean': 'avg({value})',
            'deviation': 'stddev_samp({value})',
        }) }}
    ) as summaries
    inner join {{ ref('feature_statistics') }} as corpus on summaries.feature = corpus.feature
{% endmacro %}


{# The 97.5% point of Student's t, by its expansion around the normal. Good to 1%. #}
{% macro t_quantile(freedom) -%}
    case
        when {{ freedom }} = 1 then 12.706
        when {{ freedom }} > 1 then 1.96 + 2.372 / ({{ freedom }}) + 2.823 / ({{ freedom }}) ^ 2
            + 2.556 / ({{ freedom }}) ^ 3 + 1.59 / ({{ freedom }}) ^ 4
    end
{%- endmacro %}


{#
    Each feature's mean by genre and period. A feature that length alone moves is given as it would
    be in songs of the genre's mean length (analysis of covariance). The slope on length is fitted
    within periods, so that a real change over time is not mistaken for an effect of length.
#}
{% macro trends(period, years) %}
    with songs as not materialized (
        select
            song_id,
            year / {{ years }} * {{ years }} as {{ period }},
            length_in_words::double precision as words,
            ln(greatest(length_in_words, 1)::double precision) as log_words
        from {{ ref('training_songs') }}
        where year is not null
    ),

    members as not materialized (
        select songs.*, 'all' as genre from songs
        union all
        select songs.*, song_genres.genre
        from songs
        inner join {{ ref('song_genres') }} as song_genres on songs.song_id = song_genres.song_id
        where song_genres.genre != 'all'  -- a label so spelt would count its songs twice
    ),

    moments as (
        {{ summarise_features('members', ['genre', period], {
            'song_count': 'regr_count({value}, {length})',
            'mean_value': 'regr_avgy({value}, {length})',
            'mean_length': 'regr_avgx({value}, {length})',
            'value_squares': 'regr_syy({value}, {length})',
            'length_squares': 'regr_sxx({value}, {length})',
            'products': 'regr_sxy({value}, {length})',
        }) }}
    ),

    pooled as (
        select
            moments.*,
            catalog.depends_on_length as is_length_controlled,
            mean_length - sum(mean_length * song_count) over periods / sum(song_count) over periods
                as extra_length,
            sum(value_squares) over periods as all_value_squares,
            nullif(sum(length_squares) over periods, 0) as all_length_squares,
            sum(products) over periods as all_products,
            sum(song_count - 1) over periods - 1 as all_freedom
        from moments
        inner join {{ source('features', 'catalog') }} as catalog on moments.feature = catalog.name
        where song_count > 0
        window periods as (partition by genre, feature)
    ),

    slopes as (
        select
            *,
            case when is_length_controlled then all_products / all_length_squares else 0 end as slope,
            case
                when not is_length_controlled then 0
                when all_freedom > 0 then
                    greatest(all_value_squares - all_products ^ 2 / all_length_squares, 0)
                    / all_freedom / all_length_squares
            end as slope_variance
        from pooled
    ),

    estimates as (
        select
            *,
            mean_value - slope * extra_length as value,
            {{ t_quantile('song_count - 1') }} * sqrt(
                greatest(value_squares - 2 * slope * products + slope ^ 2 * length_squares, 0)
                / nullif(song_count - 1, 0) / song_count
                + extra_length ^ 2 * slope_variance
            ) as margin
        from slopes
    )

    select
        genre,
        {{ period }},
        feature,
        song_count::integer,
        value,
        value - margin as ci_low,
        value + margin as ci_high,
        mean_value as raw_value,
        is_length_controlled
    from estimates
{% endmacro %}
