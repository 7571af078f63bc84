select
    records.record_id,
    song_records.song_id,
    records.source,
    years.origin,
    years.year,
    (
        years.year between {{ var('earliest_year') | int }} and extract(year from now()) + 1
        and years.year <> all(array{{ var('placeholder_years') | map('int') | list }}::integer[])
    ) as is_credible
from {{ source('raw', 'records') }} as records
inner join {{ source('lyrics', 'song_records') }} as song_records
    on records.record_id = song_records.record_id
cross join
    lateral (
        values
            ('release', records.release_year::integer),
            ('album', records.album_year),
            ('chart', coalesce(records.chart_year, extract(year from records.chart_date))::integer)
    ) as years (origin, year)
where years.year is not null
