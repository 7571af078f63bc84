{% set features = catalog_features() %}

select
    features.song_id,
    pairs.feature,
    pairs.value
from {{ ref('song_features') }} as features
cross join
    lateral unnest(
        array[{{ features | map(attribute='text') | join(', ') }}]::text[],
        array[{{ features | map(attribute='column') | join(', ') }}]::real[]
    ) as pairs (feature, value)
where pairs.value is not null
