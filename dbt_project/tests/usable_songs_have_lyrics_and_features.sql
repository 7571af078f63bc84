-- song_features holds exactly the usable songs, and each of them has lyrics.
select
    songs.song_id,
    features.song_id as featured_song_id
from {{ ref('songs') }} as songs
full join {{ ref('song_features') }} as features on songs.song_id = features.song_id
where
    (songs.status = 'ok' and songs.lyrics is not null) is distinct from
    (features.song_id is not null)
