select
    records.record_id,
    song_records.song_id,
    records.source,
    records.chart_date as week,
    records.chart_rank as rank,
    coalesce(records.chart, records.source) as chart,
    coalesce(records.chart_year, extract(year from records.chart_date))::integer as year
from {{ source('raw', 'records') }} as records
inner join {{ source('lyrics', 'song_records') }} as song_records
    on records.record_id = song_records.record_id
where records.chart is not null or records.chart_rank is not null
