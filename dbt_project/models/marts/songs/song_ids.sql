with ids as (
    select
        records.song_id,
        records.source,
        records.external_id,
        record_keys.ids,
        record_keys.spotify_id,
        case
            when 'isrc' = any(records.overridden) then null else record_keys.isrc
        end as isrc,
        coalesce(records.overridden && array['external_id', 'spotify_id'], false) as is_edited
    from {{ source('lyrics', 'statements') }} as records
    inner join {{ source('lyrics', 'record_keys') }} as record_keys
        on records.record_id = record_keys.record_id
    -- A row that has only an id repeats what the song's own rows say.
    where record_keys.ids is not null and record_keys.subject = 'song'
),

-- A row has one external_id. Its other ids came in columns of their own.
listed as (
    select
        ids.song_id,
        ids.isrc,
        given.external_id,
        coalesce(given.external_id = ids.spotify_id, false) as is_spotify,
        coalesce(given.place = 1 and ids.external_id is not null, false) as is_main,
        case
            when given.external_id = ids.spotify_id and given.place > 1 then 'spotify'
            else ids.source
        end as source
    from ids
    left join lateral unnest(ids.ids) with ordinality as given (external_id, place)
        on
            given.external_id is distinct from ids.isrc
            and given.external_id <> ids.song_id::text
            and (not ids.is_edited or (given.place = 1 and ids.external_id is not null))
)

select distinct
    song_id,
    source,
    external_id,
    isrc,
    is_main,
    is_spotify
from listed
where external_id is not null or isrc is not null
