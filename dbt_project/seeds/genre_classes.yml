seeds:
  - name: genre_classes
    description: >
      One row for each genre label that has a class. To use your own file, name it in
      VERSEBASE_GENRES.
    config:
      meta:
        replaced_by: VERSEBASE_GENRES
    columns:
      - name: label
        description: A spelling. Case, spaces, hyphens, dots and apostrophes do not matter.
      - name: genre
        description: Its class; NULL for a label such as "unknown", which says nothing.
