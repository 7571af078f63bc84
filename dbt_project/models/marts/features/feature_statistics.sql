with summaries as (
    {{ summarise_features(ref('training_songs'), [], {
        'song_count': 'count({value})',
        'minimum': 'min({value})',
        'maximum': 'max({value})',
        'mean': 'avg({value})',
        'deviation': 'stddev_samp({value})',
    }) }}
)

select
    feature,
    song_count::integer,
    minimum,
    maximum,
    mean,
    -- Rounding in a parallel sum must not give a constant feature a spread.
    case when minimum < maximum then deviation when song_count > 1 then 0 end as deviation
from summaries
