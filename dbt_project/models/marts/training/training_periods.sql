-- A session's own periods, such as `train --periods` sets, come before the var.
with periods as (
    select
        (given.years ->> 0)::integer as first_year,
        (given.years ->> 1)::integer as last_year,
        given.place
    from
        jsonb_array_elements(coalesce(
            nullif(current_setting('versebase.periods', true), ''),
            {{ literal(tojson(var('periods'))) }}
        )::jsonb) with ordinality as given (years, place)
),

labelled as (
    select
        songs.song_id,
        case
            when not exists (select 1 from periods)
                then (songs.year / 10 * 10) || '-' || (songs.year / 10 * 10 + 9)
            else (
                select periods.first_year || '-' || periods.last_year from periods
                where songs.year between periods.first_year and periods.last_year
                order by periods.place
                limit 1
            )
        end as label,
        songs.artist_id,
        songs.group_id,
        songs.genre,
        not exists (select 1 from periods) as is_decade
    from {{ ref('training_songs') }} as songs
)

select * from labelled
where label is not null
