with labelled as (
    select
        songs.song_id,
        song_genres.genre as label,
        songs.artist_id,
        songs.group_id,
        count(*) over (partition by song_genres.genre) as class_size
    from {{ ref('training_songs') }} as songs
    inner join {{ ref('song_genres') }} as song_genres on songs.song_id = song_genres.song_id
)

select * from labelled
where class_size >= {{ var('min_genre_songs') | int }}
