select
    records.record_id,
    records.song_id,
    records.source,
    records.playlist_owner as owner,
    records.playlist_external_id as external_id,
    records.playlist_position as position,
    records.line,
    coalesce(records.playlist, records.playlist_external_id) as name
from {{ source('lyrics', 'statements') }} as records
where records.playlist is not null or records.playlist_external_id is not null
