{% set features = catalog_features() %}
{% set columns = ['songs.song_id'] %}
{% for feature in features %}
    {% do columns.append(identifier('family_' ~ feature.family) ~ '.' ~ feature.column) %}
{% endfor %}
{% set families = [] %}
{% for name, members in features | groupby('family') %}
    {% do families.append(dict(name=name, keyed_by=members[0].keyed_by, width=members | length)) %}
{% endfor %}

-- The ETL writes texts in this order, so each family's table is read from start to end.
with songs as (
    select
        song_id,
        text_id,
        input_id
    from {{ ref('stg_songs') }}
    where status = 'ok'
    order by text_id
)

-- Each join copies all of the columns before it, so the widest family goes last.
-- The limit makes each an index look-up. Hash joins would hold every family in memory.
select {{ columns | join(', ') }}
from songs
{% for family in families | sort(attribute='width') %}
    left join lateral (
        select stored.*
        from features.{{ identifier(family.name) }} as stored
        where
            {% if family.keyed_by == 'song' %}
                stored.song_id = songs.song_id and stored.input_id = songs.input_id
            {% else %}
                stored.text_id = songs.text_id
            {% endif %}
            and stored.version = (
                select families.version from {{ source('features', 'families') }} as families
                where families.name = {{ literal(family.name) }}
            )
        order by stored.{{ family.keyed_by }}_id
        limit 1
    ) as {{ identifier('family_' ~ family.name) }} on true
{% endfor %}
