# A column that is not listed keeps the comment that it has in the model's inputs.
models:
  - name: songs
    description: One row for each song, usable or not.
    config:
      materialized: table
      indexes:
        - {columns: [song_id], unique: true}
        - {columns: [artist_id]}
        - {columns: [text_id]}
    columns:
      - name: year
        description: The earliest credible year. Compilations and re-entries date a song too late.
      - name: status
        data_tests:
          - accepted_values:
              arguments:
                values:
                  [ok, no_lyrics, instrumental, excerpt, not_lyrics, other_language, conflict, failed]
      - name: genre
        description: >
          The song's only class, or the only one that the seed knows; NULL if it has none or
          several.
      - name: genres
        description: All of the song's classes, in alphabetical order.
      - name: genre_level
        description: What those classes describe, which is the song, album, artist or playlist.
      - name: is_music
        description: False for a page labelled as non-music, which no training view holds.
      - name: year_origin
        description: Where the year comes from, which is release, album or chart.
      - name: release_year
        description: The earliest credible year given for the song itself.
      - name: album_year
        description: The earliest credible year of an album that holds it.
      - name: chart_year
        description: The first year in which it charted.
      - name: best_rank
        description: Its best place in any chart or list, where 1 is the top.
      - name: source
        description: The site or file that the chosen lyrics came from.
      - name: record_id
        description: The chosen lyric version, in raw.records.
      - name: text_id
        description: The song's cleaned text, in lyrics.texts.
      - name: version_count
        description: How many versions of its lyrics are known.
      - name: length_in_words
        description: Words of the cleaned lyrics, split at spaces and line breaks.
      - name: lyrics
        description: The cleaned lyrics, with a blank line between stanzas.

  - name: song_genres
    description: >
      One row for each song and genre class. Only the nearest level that has a label counts: the
      song, else its album, else its artist, else its playlist.
    config:
      materialized: table
      indexes:
        - {columns: [song_id, genre], unique: true}
    columns:
      - name: is_mapped
        description: False for a label that the seed lacks, kept as a class of its own.
      - name: genre
        description: The class.
      - name: labels
        description: The labels behind the class, as their sources spelled them.

  - name: chart_entries
    description: One row for each appearance of a song in a chart or a list of top songs.

  - name: playlist_tracks
    description: One row for each song of each playlist, usable or not.
    config:
      materialized: table
      indexes:
        - {columns: [playlist, song_id], unique: true}
    columns:
      - name: playlist
        description: The playlist's name, with its owner or id if another shares the name.
      - name: position
        description: The song's first place in the playlist.
      - name: playlist_id
        description: Hash of the playlist's owner, and its external id or else its name.

  - name: song_ids
    description: One row for each id that a source gives a song.
    columns:
      - name: source
        description: The site or file that gave the id; spotify for a second column of Spotify ids.
      - name: external_id
        description: Your track id, or Spotify's without its prefix; NULL beside an ISRC alone.
      - name: isrc
        description: The recording's ISRC, in capitals and without hyphens.
      - name: is_main
        description: True for an id from the column that import took as external_id.
      - name: is_spotify
        description: True for an id that has the form of Spotify's.

  - name: song_extras
    description: >
      One row for each song and value in a column of your files that import set aside, be it the
      song's own, its artist's or its year's.
    columns:
      - name: name
        description: The column's name in the file.
      - name: value
        description: Its value, as text. Cast a number with value::numeric.
