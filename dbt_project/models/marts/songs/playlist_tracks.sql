with entries as (
    select
        *,
        md5(jsonb_build_array(source, owner, coalesce(external_id, name))::text) as digest
    from {{ ref('stg_playlist_entries') }}
),

playlists as (
    select
        digest,
        source,
        owner,
        min(name) as name
    from entries
    group by digest, source, owner
),

-- Namesakes are told apart by the first of these that differs: owner, source, id.
named as (
    select
        *,
        case
            when count(*) over (partition by name) = 1 then name
            when owner is not null and count(*) over (partition by name, owner) = 1
                then format('%s (%s)', name, owner)
            when count(*) over (partition by name, source) = 1
                then format('%s [%s]', name, source)
            else format('%s #%s', name, left(digest, 8))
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
