# A column that is not listed keeps the comment that it has in the model's source.
models:
  - name: stg_songs
    description: One row for each song that the ETL has seen, with its chosen lyric version.
    columns:
      - name: song_id
        description: &song_id The song. A hash of its normalised primary artist and title.
      - name: status
        description: >
          ok, or why the song cannot be used: no_lyrics, instrumental, excerpt, not_lyrics,
          other_language, conflict or failed.
      - name: reason
        description: The evidence for a status other than ok.
      - name: text_id
        description: The song's cleaned text, in lyrics.texts.

  - name: stg_lyric_versions
    description: One row for each version of a song's lyrics, with its source and time.
    columns:
      - &record
        name: record_id
        description: The row of raw.records that says so.
      - &song
        name: song_id
        description: *song_id
      - name: raw_lyrics
        description: As given, with all of the site's noise.

  - name: stg_genre_labels
    description: One row for each genre label that a record gives a song.
    columns:
      - *record
      - *song
      - name: label
        description: As the source spelled it.
      - name: level
        description: What the label describes, which is the song, album, artist or playlist.

  - name: stg_years
    description: One row for each year that a record gives a song.
    columns:
      - *record
      - *song
      - name: origin
        description: What the year dates, which is the release, an album or a chart entry.
      - name: year
        description: As given.
      - name: is_credible
        description: False for a placeholder, or a year before earliest_year or after next year.

  - name: stg_chart_entries
    description: One row for each record that puts a song in a chart or a list of top songs.
    columns:
      - *record
      - *song
      - name: chart
        description: Name of the chart or list, or else of its file.
      - name: year
        description: Year of the entry; NULL in an undated list.
      - name: week
        description: Date of the entry, in a weekly chart.
      - name: rank
        description: Place in the chart, where 1 is the top; NULL in an unranked list.

  - name: stg_acoustic_values
    description: One row for each record that gives a song any acoustic value.
    columns:
      - *record
      - *song

  - name: stg_playlist_entries
    description: One row for each record that puts a song in a playlist.
    columns:
      - *record
      - *song
      - name: name
        description: The playlist's name, or else its external id.
      - name: owner
        description: The playlist's owner, if known.
      - name: external_id
        description: The source's own id for the playlist.
      - name: position
        description: Order of the track in its playlist, as given.
