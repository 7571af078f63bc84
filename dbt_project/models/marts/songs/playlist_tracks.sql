-- The source is no part of the key: it is often a file's name, and the next export has another.
with entries as (
    select
        *,
        md5(jsonb_build_array(owner, coalesce(external_id, name))::text) as digest
    from {{ ref('stg_playlist_entries') }}
),

playlists as (
    select
        digest,
        owner,
        min(source) as source,
        min(name) as name,
        -- An index holds no longer name.
        left(min(name), 200) as short_name
    from entries
    group by digest, owner
),

-- Namesakes are told apart by their owners, or else by their ids.
named as (
    select
        *,
        case
            when count(*) over (partition by short_name) = 1 then short_name
            when
                owner is not null and count(*) over (partition by short_name, left(owner, 200)) = 1
                then format('%s (%s)', short_name, left(owner, 200))
            else format('%s #%s', short_name, left(digest, 8))
        end as playlist
    from playlists
),

tracks as (
    select
        digest,
        song_id,
        coalesce(
            min(position), row_number() over (partition by digest order by min(line), song_id)
        )::integer as position
    from entries
    group by digest, song_id
)

select
    named.playlist,
    tracks.song_id,
    tracks.position,
    ('x' || left(named.digest, 16))::bit(64)::bigint as playlist_id,
    named.name,
    named.owner,
    named.source
from tracks
inner join named on tracks.digest = named.digest
