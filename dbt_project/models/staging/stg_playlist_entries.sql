select
    records.record_id,
    song_records.song_id,
    records.source,
    records.playlist_owner as owner,
    records.playlist_external_id as external_id,
    records.playlist_position as position,
    records.line,
    coalesce(records.playlist, records.playlist_external_id) as name
from {{ source('raw', 'records') }} as records
inner join {{ source('lyrics', 'song_records') }} as song_records
    on records.record_id = song_records.record_id
where records.playlist is not null or records.playlist_external_id is not null
