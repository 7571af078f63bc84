{% set measures = [
    'danceability', 'energy', 'speechiness', 'liveness', 'acousticness',
    'valence', 'tempo', 'duration_ms', 'loudness', 'instrumentalness',
] %}

select
    records.record_id,
    song_records.song_id,
    records.source,
    records.{{ measures | join(', records.') }}
from {{ source('raw', 'records') }} as records
inner join {{ source('lyrics', 'song_records') }} as song_records
    on records.record_id = song_records.record_id
where num_nonnulls(records.{{ measures | join(', records.') }}) > 0
