with members as not materialized (
    select
        songs.song_id,
        tracks.playlist
    from {{ ref('training_songs') }} as songs
    inner join {{ ref('playlist_tracks') }} as tracks on songs.song_id = tracks.song_id
)

{{ profiles('members', ['playlist']) }}
