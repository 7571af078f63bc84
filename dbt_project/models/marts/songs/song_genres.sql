{{ config(pre_hook="{{ load_seed('genre_classes') }}") }}

with labels as (
    select distinct
        song_id,
        label,
        level
    from {{ ref('stg_genre_labels') }}
),

classes as (
    select
        {{ label_key('label') }} as label_key,
        min(genre) as genre
    from {{ ref('genre_classes') }}
    group by label_key
),

spellings as (
    select
        label,
        {{ label_key('label') }} as label_key
    from labels
    group by label
),

-- A label that the seed does not know is a class of its own, under one of its spellings.
meanings as (
    select
        spellings.label,
        classes.label_key is not null as is_mapped,
        case
            when classes.label_key is not null then classes.genre
            else min(lower(trim(spellings.label))) over (partition by spellings.label_key)
        end as genre
    from spellings
    left join classes on spellings.label_key = classes.label_key
    where not {{ is_non_music('spellings.label') }}
),

-- An artist's genres say less about a song than its own do, so only the nearest level counts.
ranked as (
    select
        labels.song_id,
        labels.label,
        labels.level,
        meanings.genre,
        meanings.is_mapped,
        rank() over (
            partition by labels.song_id
            order by array_position(array['song', 'album', 'artist', 'playlist'], labels.level)
        ) as nearness
    from labels
    inner join meanings on labels.label = meanings.label
    where meanings.genre is not null
)

select
    song_id,
    genre,
    level,
    bool_or(is_mapped) as is_mapped,
    array_agg(label order by label) as labels
from ranked
where nearness = 1
group by song_id, genre, level
