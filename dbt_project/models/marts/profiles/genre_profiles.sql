with members as not materialized (
    select
        songs.song_id,
        song_genres.genre
    from {{ ref('training_songs') }} as songs
    inner join {{ ref('song_genres') }} as song_genres on songs.song_id = song_genres.song_id
)

{{ profiles('members', ['genre']) }}
