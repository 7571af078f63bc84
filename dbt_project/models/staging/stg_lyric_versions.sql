select
    records.record_id,
    records.song_id,
    records.source,
    records.url,
    records.added_at,
    versions.status,
    versions.reason,
    versions.language,
    versions.text_id,
    records.lyrics as raw_lyrics
from {{ source('lyrics', 'statements') }} as records
inner join {{ source('lyrics', 'versions') }} as versions
    on records.record_id = versions.record_id
