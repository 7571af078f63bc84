with entries as (
    select * from {{ ref('chart_entries') }}
),

-- An undated list, such as an all-time top 100, is itself the choice of top songs.
top_songs as (
    select distinct song_id
    from entries
    where rank <= {{ var('top_rank') | int }} or year is null
)

select
    songs.song_id,
    case when top_songs.song_id is null then 'other' else 'top' end as label,
    songs.artist_id,
    songs.group_id,
    songs.best_rank
from {{ ref('training_songs') }} as songs
left join top_songs on songs.song_id = top_songs.song_id
where exists (select 1 from entries)
