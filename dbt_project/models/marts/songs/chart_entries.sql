select distinct
    song_id,
    chart,
    year,
    week,
    rank
from {{ ref('stg_chart_entries') }}
