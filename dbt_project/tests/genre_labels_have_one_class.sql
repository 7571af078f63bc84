-- Two spellings of one label in the seed must not name different classes.
{{ config(severity='warn') }}

select
    {{ label_key('label') }} as label_key,
    array_agg(distinct genre) as genres
from {{ ref('genre_classes') }}
group by 1
having count(distinct coalesce(genre, '')) > 1
