select
    records.record_id,
    song_records.song_id,
    records.source,
    labels.label,
    coalesce(records.genre_level, 'song') as level
from {{ source('raw', 'records') }} as records
inner join {{ source('lyrics', 'song_records') }} as song_records
    on records.record_id = song_records.record_id
cross join lateral unnest(records.genres) as labels (label)
where records.genres is not null and trim(labels.label) <> ''
