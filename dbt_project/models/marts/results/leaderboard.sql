-- Scores compare only within a run: another may have had other songs, labels or folds.
with latest_runs as (
    select distinct on (task, preset) run_id
    from {{ source('ml', 'runs') }}
    where finished_at is not null and not settings @> '{"shuffle_labels": true}'
    order by task asc, preset asc, finished_at desc, run_id desc
)

select
    results.run_id,
    results.task,
    results.preset,
    results.target,
    results.variant,
    results.protocol,
    results.metric,
    rank() over (
        partition by
            results.run_id, results.target, results.variant, results.protocol, results.metric
        order by
            case when results.metric in ('mae', 'rmse') then results.score else -results.score end
    ) as place,
    results.feature_set,
    results.classifier,
    results.score,
    results.ci_low,
    results.ci_high,
    results.song_count
from {{ ref('results') }} as results
inner join latest_runs on results.run_id = latest_runs.run_id
where results.score is not null
