models:
  - name: training_songs
    description: >
      One row for each song that experiments may use: its status is ok, and it is music. Join the
      training views to song_features by song_id.

  - name: training_genres
    description: One row for each training song with a single genre class.
    columns:
      - name: label
        description: The genre class.
      - &class_size
        name: class_size
        description: Rows of this view with the label. At least min_genre_songs.

  - name: training_multi_genres
    description: One row for each training song and each of its genre classes.
    columns:
      - name: label
        description: The genre class.
      - *class_size

  - name: training_years
    description: One row for each training song with a year.
    columns:
      - name: label
        description: The song's earliest credible year.

  - name: training_periods
    description: One row for each training song in one of the periods, by default the decades.
    columns:
      - name: label
        description: The period's first and last year, such as 1990-1999.
      - name: is_decade
        description: True if no periods were chosen, so that the decades stand in.

  - name: training_popularity
    description: One row for each training song. Empty if no chart or list was imported.
    columns:
      - name: label
        description: top if the song reached top_rank or is on an undated list, else other.

  - name: training_playlists
    description: One row for each training song in each playlist.
    columns:
      - name: label
        description: The playlist, as playlist_tracks names it.
      - name: playlist_size
        description: Training songs in it. From min_playlist_songs to max_playlist_songs.
