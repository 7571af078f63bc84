select
    song_id,
    artist_id,
    group_id,
    genre,
    year,
    best_rank,
    length_in_words
from {{ ref('songs') }}
where status = 'ok' and is_music
