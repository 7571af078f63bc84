name: versebase
profile: versebase
require-dbt-version: ">=1.10.0"

flags:
  send_anonymous_usage_stats: false
  version_check: false
  # The materializations read PostgreSQL's catalogue themselves, under a lock.
  populate_cache: false
  log_level_file: info

vars:
  # A year before this, or after next year, is a slip or a placeholder.
  earliest_year: 1500
  # Spotify dates an album of unknown age to 1900.
  placeholder_years: [1900]
  # Labels of pages that are not songs. Genius files essays, lists and speeches under misc.
  non_music_labels: [misc, non-music]
  min_genre_songs: 1
  # Pairs of first and last year, such as [[1969, 1971], [1989, 1991]]. Empty: decades.
  periods: []
  top_rank: 10
  min_playlist_songs: 1
  # 0: no limit.
  max_playlist_songs: 0

on-run-start:
  - "{{ refuse_taken_names() }}"

on-run-end:
  - "{{ tidy_up() }}"

models:
  versebase:
    +materialized: view
    staging:
      +schema: staging
    marts:
      +schema: marts

seeds:
  versebase:
    +schema: staging
