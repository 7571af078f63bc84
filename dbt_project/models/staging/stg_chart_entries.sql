select
    records.record_id,
    records.song_id,
    records.source,
    records.chart_date as week,
    records.chart_rank as rank,
    coalesce(records.chart, records.source) as chart,
    coalesce(records.chart_year, extract(year from records.chart_date))::integer as year
from {{ source('lyrics', 'statements') }} as records
where records.chart is not null or records.chart_rank is not null
