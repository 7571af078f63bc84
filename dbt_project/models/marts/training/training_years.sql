select
    song_id,
    year as label,
    artist_id,
    group_id
from {{ ref('training_songs') }}
where year is not null
