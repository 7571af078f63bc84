# The feature columns are described by the catalogue, so a new family needs no edit here.
models:
  - name: song_features
    description: >
      One row for each usable song, with a column for each feature in features.catalog. An
      undefined value is NULL.
    config:
      materialized: table
      meta: {is_wide: true}
      indexes:
        - {columns: [song_id], unique: true}
