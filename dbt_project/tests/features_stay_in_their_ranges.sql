-- A warning, since a fault in one family should not keep users from all the others.
{{ config(severity='warn') }}

select
    statistics.feature,
    statistics.minimum,
    statistics.maximum
from {{ ref('feature_statistics') }} as statistics
inner join {{ source('features', 'catalog') }} as catalog on statistics.feature = catalog.name
where statistics.minimum < catalog.low or statistics.maximum > catalog.high
