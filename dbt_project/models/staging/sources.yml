# The tables carry their own comments, and the models' columns inherit them.
sources:
  - name: raw
    description: What files and sources said.
    tables:
      - name: records
  - name: lyrics
    description: Songs, their cleaned lyric versions, and the version chosen for each.
    tables:
      - name: artists
      - name: choices
      - name: group_records
      - name: record_keys
      - name: song_records
      - name: songs
      - name: statements
      - name: texts
      - name: versions
  - name: features
    description: The feature store. Each family's table is found through the catalogue.
    tables:
      - name: catalog
      - name: evidence
      - name: failures
      - name: families
      - name: terms
  - name: ml
    description: The log of experiments.
    tables:
      - name: runs
      - name: scores
