select
    songs.song_id,
    evidence.kind,
    spans.line,
    substr(songs.lyrics, spans.span_start + 1, spans.span_end - spans.span_start) as words,
    nullif(spans.label, '') as label,
    spans.group_number,
    spans.span_start,
    spans.span_end,
    evidence.family
from {{ ref('songs') }} as songs
inner join {{ source('features', 'evidence') }} as evidence on songs.text_id = evidence.text_id
cross join
    lateral unnest(
        evidence.starts, evidence.ends, evidence.lines, evidence.groups, evidence.labels
    ) as spans (span_start, span_end, line, group_number, label)
where songs.status = 'ok'
