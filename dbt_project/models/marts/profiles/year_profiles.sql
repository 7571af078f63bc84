with members as not materialized (
    select
        song_id,
        label as year
    from {{ ref('training_years') }}
)

{{ profiles('members', ['year']) }}
