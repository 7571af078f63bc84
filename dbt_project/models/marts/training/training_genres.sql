with labelled as (
    select
        song_id,
        genre as label,
        artist_id,
        group_id,
        count(*) over (partition by genre) as class_size
    from {{ ref('training_songs') }}
    where genre is not null
)

select * from labelled
where class_size >= {{ var('min_genre_songs') | int }}
