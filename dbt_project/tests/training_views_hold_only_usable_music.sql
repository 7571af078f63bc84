{% set tasks = ['genres', 'multi_genres', 'years', 'periods', 'popularity', 'playlists'] %}

with labelled as (
    {% for task in tasks %}
        select
            song_id,
            label::text,
            '{{ task }}' as task
        from {{ ref('training_' ~ task) }}
        {{ 'union all' if not loop.last }}
    {% endfor %}
)

select labelled.*
from labelled
inner join {{ ref('songs') }} as songs on labelled.song_id = songs.song_id
where labelled.label is null or songs.status <> 'ok' or not songs.is_music
