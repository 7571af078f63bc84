select distinct
    song_records.song_id,
    extras.key as name,
    extras.value,
    records.source
from {{ source('raw', 'records') }} as records
inner join {{ source('lyrics', 'song_records') }} as song_records
    on records.record_id = song_records.record_id
cross join lateral jsonb_each_text(records.extra) as extras
where extras.value <> ''
