with texts as not materialized (
    select terms
    from {{ source('features', 'terms') }}
    where
        model = 'content_lemmas'
        and text_id in (
            select songs.text_id from {{ ref('songs') }} as songs
            where songs.status = 'ok' and songs.is_music
        )
),

counted as (
    select
        unnest(terms) as term,
        count(*)::integer as text_count
    from texts
    group by 1
)

select
    term,
    text_count,
    ln((select count(*) from texts)::double precision / text_count) as idf
from counted
