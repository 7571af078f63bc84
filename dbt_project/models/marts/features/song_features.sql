{% set features = catalog_features() %}

select
    songs.song_id
    {%- for feature in features %},
        {{ identifier('family_' ~ feature.family) }}.{{ feature.column }}
    {%- endfor %}
from {{ ref('stg_songs') }} as songs
{% for family, members in features | groupby('family') %}
    -- The limit makes this an index look-up, where hash joins would hold every family in memory.
    left join lateral (
        select stored.*
        from features.{{ identifier(family) }} as stored
        where
            {% if members[0].keyed_by == 'song' %}
                stored.song_id = songs.song_id and stored.input_id = songs.input_id
            {% else %}
                stored.text_id = songs.text_id
            {% endif %}
            and stored.version = (
                select families.version from {{ source('features', 'families') }} as families
                where families.name = {{ literal(family) }}
            )
        limit 1
    ) as {{ identifier('family_' ~ family) }} on true
{% endfor %}
where songs.status = 'ok'
