with labelled as (
    select
        song_id,
        {% if var('periods') %}
            case
                {% for first, last in var('periods') %}
                    when year between {{ first | int }} and {{ last | int }}
                        then '{{ first | int }}-{{ last | int }}'
                {% endfor %}
            end as label,
        {% else %}
            (year / 10 * 10) || '-' || (year / 10 * 10 + 9) as label,
        {% endif %}
        artist_id,
        group_id,
        genre
    from {{ ref('training_songs') }}
)

select * from labelled
where label is not null
