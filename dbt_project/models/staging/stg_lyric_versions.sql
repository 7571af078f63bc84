select
    records.record_id,
    song_records.song_id,
    records.source,
    records.url,
    records.added_at,
    versions.status,
    versions.reason,
    versions.language,
    versions.text_id,
    records.lyrics as raw_lyrics
from {{ source('raw', 'records') }} as records
inner join {{ source('lyrics', 'song_records') }} as song_records
    on records.record_id = song_records.record_id
inner join {{ source('lyrics', 'versions') }} as versions
    on records.record_id = versions.record_id
