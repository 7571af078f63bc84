with entries as (
    select * from {{ ref('chart_entries') }}
),

-- A session's own threshold, such as `train --top-rank` sets, comes before the var.
chosen as (
    select nullif(current_setting('versebase.top_rank', true), '')::bigint as top_rank
),

-- Without one, an undated list, such as an all-time top 100, is itself the choice of top songs.
top_songs as (
    select distinct entries.song_id
    from entries cross join chosen
    where
        entries.rank <= coalesce(chosen.top_rank, {{ var('top_rank') | int }})
        or (entries.year is null and chosen.top_rank is null)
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
