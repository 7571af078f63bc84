with failures as (
    select
        text_id,
        string_agg(family || ': ' || reason, '; ' order by family) as reason
    from {{ source('features', 'failures') }}
    where fails_song
    group by text_id
)

select
    songs.song_id,
    songs.artist_id,
    songs.artist,
    songs.title,
    choices.language,
    choices.record_id,
    choices.text_id,
    choices.input_id,
    choices.group_id,
    choices.agreeing_source_count,
    choices.contradicting_source_count,
    case when failures.text_id is null then choices.status else 'failed' end as status,
    coalesce(failures.reason, choices.reason) as reason
from {{ source('lyrics', 'songs') }} as songs
inner join {{ source('lyrics', 'choices') }} as choices on songs.song_id = choices.song_id
left join failures on choices.text_id = failures.text_id and choices.status = 'ok'
