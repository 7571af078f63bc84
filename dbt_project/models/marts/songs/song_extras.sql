with own as (
    select
        records.song_id,
        extras.key as name,
        extras.value,
        records.source
    from {{ source('lyrics', 'statements') }} as records
    cross join lateral jsonb_each_text(records.extra) as extras
),

members as (
    select
        group_records.record_id,
        group_records.source,
        songs.song_id
    from {{ source('lyrics', 'group_records') }} as group_records
    inner join {{ ref('songs') }} as songs
        on
            group_records.artist_id = songs.artist_id
            and coalesce(songs.artist = any(group_records.credits), true)
    union all
    select
        group_records.record_id,
        group_records.source,
        songs.song_id
    from {{ source('lyrics', 'group_records') }} as group_records
    inner join {{ ref('songs') }} as songs on group_records.year = songs.year
),

-- An artist's or a year's value serves where the song has none of its own, and no edit cleared it.
inherited as (
    select
        members.song_id,
        extras.key as name,
        extras.value,
        members.source
    from members
    inner join {{ source('raw', 'records') }} as records on members.record_id = records.record_id
    cross join lateral jsonb_each_text(records.extra) as extras
    where
        not exists (
            select 1 from {{ source('lyrics', 'statements') }} as said
            where
                said.song_id = members.song_id
                and lower(extras.key) = any(
                    said.overridden || array(select lower(jsonb_object_keys(said.extra)))
                )
        )
)

select * from own
where value <> ''
union
select * from inherited
