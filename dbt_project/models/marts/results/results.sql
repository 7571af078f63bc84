select
    scores.run_id,
    runs.task,
    scores.target,
    scores.variant,
    scores.protocol,
    scores.feature_set,
    scores.classifier,
    scores.metric,
    scores.score,
    scores.ci_low,
    scores.ci_high,
    scores.song_count,
    runs.preset,
    runs.finished_at,
    runs.settings @> '{"shuffle_labels": true}' as is_shuffled
from {{ source('ml', 'scores') }} as scores
inner join {{ source('ml', 'runs') }} as runs on scores.run_id = runs.run_id
