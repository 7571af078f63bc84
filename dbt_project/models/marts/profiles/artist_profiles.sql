with members as not materialized (
    select
        songs.song_id,
        songs.artist_id,
        artists.name as artist
    from {{ ref('training_songs') }} as songs
    inner join {{ source('lyrics', 'artists') }} as artists on songs.artist_id = artists.artist_id
)

{{ profiles('members', ['artist_id', 'artist']) }}
