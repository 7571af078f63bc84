select
    songs.song_id,
    terms.model,
    pairs.term,
    pairs.term_count
from {{ ref('songs') }} as songs
inner join {{ source('features', 'terms') }} as terms on songs.text_id = terms.text_id
cross join lateral unnest(terms.terms, terms.counts) as pairs (term, term_count)
where songs.status = 'ok'
