with summaries as (
    {{ summarise_features(ref('training_songs'), [], {
        'song_count': 'count({value})',
        'minimum': 'min({value})',
        'maximum': 'max({value})',
        'mean': 'avg({value})',
        'deviation': 'stddev_samp({value})',
    }) }}
)

-- The last digits of a sum depend on the order of its rows. A cast through real drops them.
select
    feature,
    song_count::integer,
    minimum,
    maximum,
    mean::real::double precision as mean,
    case
        when minimum < maximum then deviation::real::double precision
        when song_count > 1 then 0
    end as deviation
from summaries
