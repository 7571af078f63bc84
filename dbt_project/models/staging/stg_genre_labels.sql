with labelled as (
    select
        record_id,
        song_id,
        source,
        genres,
        genre_level
    from {{ source('lyrics', 'statements') }}
    where genres is not null
    union all
    select
        group_records.record_id,
        songs.song_id,
        group_records.source,
        records.genres,
        records.genre_level
    from {{ source('lyrics', 'group_records') }} as group_records
    inner join {{ source('raw', 'records') }} as records
        on group_records.record_id = records.record_id
    inner join {{ source('lyrics', 'songs') }} as songs
        on
            group_records.artist_id = songs.artist_id
            and coalesce(songs.artist = any(group_records.credits), true)
    where
        songs.song_id not in (
            select edited.song_id from {{ source('lyrics', 'statements') }} as edited
            where 'genres' = any(edited.overridden)
        )
)

select
    labelled.record_id,
    labelled.song_id,
    labelled.source,
    labels.label,
    coalesce(labelled.genre_level, 'song') as level
from labelled
cross join lateral unnest(labelled.genres) as labels (label)
-- Import refuses a longer label, which schema 0008 may hold and no index could.
where trim(labels.label) <> '' and length(labels.label) <= 100
