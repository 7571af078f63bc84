{#
    A seed's rows as a query, with every column as text. If the seed's `meta.replaced_by` names an
    environment variable that is set, the rows come from the file which that variable names.
#}
{% macro seed_query(node) %}
    {# dbt's parse cache outlives an installation, and `root_path` would name the old one's folder. #}
    {% set project = env_var('DBT_PROJECT_DIR', node.root_path) %}
    {% set path = env_var(node.config.meta.get('replaced_by', ''), '')
        or project ~ '/' ~ node.original_file_path %}
    {# dbt offers load_agate_table() only to `dbt seed`, and only for the project's own file. #}
    {% set agate_table = run_query("select 'any' as text") %}
    {% set dialect = {'encoding': 'utf-8-sig', 'sniff_limit': none} %}
    {% set names = agate_table.from_csv(path, row_limit=0, **dialect).column_names %}
    {% set rows = agate_table.from_csv(
        path, column_types=agate_table.column_types * names | length, **dialect
    ) %}
    {% set header = names | map('trim') | map('lower') | list %}
    {% set columns = node.columns | list or header %}
    {% if columns | reject('in', header) | list %}
        {% do exceptions.raise_compiler_error(
            path ~ ' must begin with the header ' ~ columns | join(',') ~ '.'
        ) %}
    {% endif %}
    {% set cells = [] %}
    {% for row in rows %}{% do cells.append(row | list) %}{% endfor %}
    select
        {% for column in columns %}
            nullif(trim(cells ->> {{ header.index(column) }}), '') as {{ identifier(column) }}
            {{- ',' if not loop.last }}
        {% endfor %}
    from jsonb_array_elements({{ literal(tojson(cells)) }}) as cells
{% endmacro %}


{# A pre-hook, so that `dbt run` alone is right even where `dbt seed` never ran. #}
{% macro load_seed(name) %}
    {% if execute %}
        {% set node = graph.nodes['seed.versebase.' ~ name] %}
        {{ rebuild(node, 'table', seed_query(node)) }}
    {% endif %}
{% endmacro %}
