select
    song_id,
    line,
    lower(words) as connective,
    split_part(label, '.', 1) as sense_class,
    nullif(split_part(label, '.', 2), '') as sense_type,
    span_start,
    span_end
from {{ ref('song_evidence') }}
where kind = 'connectives'
