{% set measures = [
    'danceability', 'energy', 'speechiness', 'liveness', 'acousticness',
    'valence', 'tempo', 'duration_ms', 'loudness', 'instrumentalness',
] %}

select
    records.record_id,
    records.song_id,
    records.source,
    records.{{ measures | join(', records.') }}
from {{ source('lyrics', 'statements') }} as records
where num_nonnulls(records.{{ measures | join(', records.') }}) > 0
