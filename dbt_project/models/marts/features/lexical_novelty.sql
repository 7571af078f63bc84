with song_terms as (
    select
        songs.song_id,
        unnest(terms.terms) as term,
        unnest(terms.counts) as uses
    from {{ ref('songs') }} as songs
    inner join {{ source('features', 'terms') }} as terms on songs.text_id = terms.text_id
    where terms.model = 'content_lemmas' and songs.status = 'ok' and songs.is_music
)

select
    song_terms.song_id,
    -- Over distinct lemmas the mean would rise with length, as common ones run out.
    (sum(frequencies.idf * song_terms.uses) / sum(song_terms.uses))::real as novelty,
    avg((frequencies.text_count = 1)::integer)::real as unshared_term_ratio,
    count(*)::integer as term_count
from song_terms
inner join {{ ref('term_frequencies') }} as frequencies on song_terms.term = frequencies.term
group by song_terms.song_id
