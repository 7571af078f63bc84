select
    records.record_id,
    records.song_id,
    records.source,
    years.origin,
    years.year,
    (
        records.source = 'edit' or (
            years.year between {{ var('earliest_year') | int }} and extract(year from now()) + 1
            and years.year <> all(array{{ var('placeholder_years') | map('int') | list }}::int[])
        )
    ) as is_credible
from {{ source('lyrics', 'statements') }} as records
cross join
    lateral (
        values
            ('release', records.release_year::integer),
            ('album', records.album_year),
            ('chart', coalesce(records.chart_year, extract(year from records.chart_date))::integer)
    ) as years (origin, year)
-- A chart entry stays when the user sets the year, but no longer dates the song.
where years.year is not null and not coalesce('release_year' = any(records.overridden), false)
