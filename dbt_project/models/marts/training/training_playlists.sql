with labelled as (
    select
        songs.song_id,
        tracks.playlist as label,
        songs.artist_id,
        songs.group_id,
        tracks.position,
        count(*) over (partition by tracks.playlist) as playlist_size
    from {{ ref('training_songs') }} as songs
    inner join {{ ref('playlist_tracks') }} as tracks on songs.song_id = tracks.song_id
)

select * from labelled
where
    playlist_size >= {{ var('min_playlist_songs') | int }}
    {% if var('max_playlist_songs') %}
        and playlist_size <= {{ var('max_playlist_songs') | int }}
    {% endif %}
