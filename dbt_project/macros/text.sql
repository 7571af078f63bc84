{# Any value as a SQL string constant. #}
{% macro literal(value) -%}
    E'{{ value | string | replace('\\', '\\\\') | replace("'", "''") }}'
{%- endmacro %}


{% macro identifier(name) -%}
    "{{ name | replace('"', '""') }}"
{%- endmacro %}


{# What the spellings of one genre label share: Hip-Hop, hip hop and HipHop; R&B and R and B. #}
{% macro label_key(label) -%}
    translate(
        replace(lower(normalize({{ label }}, nfkc)), ' and ', '&'), E' \t_.''’-‐–—', ''
    )
{%- endmacro %}


{% macro is_non_music(label) -%}
    lower(trim({{ label }})) = any(array[
        {%- for name in var('non_music_labels') %}{{ literal(name | lower) }}{{ ', ' if not loop.last }}{% endfor -%}
    ]::text[])
{%- endmacro %}
