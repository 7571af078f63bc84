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
    columns:
      - &song
        name: song_id
        description: The song, in marts.songs.

  - name: song_feature_values
    description: One row for each usable song and each feature that is defined for it.
    columns:
      - *song
      - &feature
        name: feature
        description: The feature's name in features.catalog.
      - name: value
        description: Its value for the song.

  - name: feature_statistics
    description: One row for each feature, over all training songs.
    config:
      materialized: table
      indexes:
        - {columns: [feature], unique: true}
    columns:
      - *feature
      - name: song_count
        description: Songs for which it is defined.
      - name: minimum
        description: Its least value.
      - name: maximum
        description: Its greatest value.
      - name: mean
        description: Its mean.
      - name: deviation
        description: Its sample standard deviation.

  - name: song_features_minmax
    description: >
      song_features scaled so that the training songs run from 0 to 1. A constant feature is NULL.
      The scaling has seen every song, so do not cross-validate on it.
    config:
      meta: {comment_prefix: "Scaled from 0 to 1: "}
    columns:
      - *song

  - name: song_features_zscore
    description: >
      song_features in standard deviations from the mean of the training songs. A constant feature
      is NULL. The scaling has seen every song, so do not cross-validate on it.
    config:
      meta: {comment_prefix: "As a z-score: "}
    columns:
      - *song

  - name: term_frequencies
    description: One row for each content lemma in the distinct texts of the training songs.
    config:
      materialized: table
    columns:
      - name: term
        description: The lemma, in lower case.
      - name: text_count
        description: Distinct texts that hold it.
      - name: idf
        description: Inverse document frequency, ln(texts / text_count).

  - name: lexical_novelty
    description: >
      One row for each training song with a content word: how rare its words are in this corpus.
      It changes with the corpus, so no strict experiment or saved model reads it.
    columns:
      - *song
      - name: novelty
        description: >
          Mean idf of the song's content lemmas, counting each use. From 0 (every text has them
          all) to ln(texts) (no other text has any).
      - name: unshared_term_ratio
        description: Share of its distinct content lemmas that no other text has.
      - name: term_count
        description: The song's distinct content lemmas.
