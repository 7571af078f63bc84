select
    song_id,
    min(label) as kind,
    (array_agg(lower(words) order by span_start))[1] as first_words,
    (array_agg(lower(words) order by span_start))[2] as second_words,
    min(line) as first_line,
    max(line) as second_line
from {{ ref('song_evidence') }}
where kind = 'rhymes'
group by song_id, group_number
