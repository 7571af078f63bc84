models:
  - name: artist_profiles
    description: One row for each primary artist and feature, over training songs.
    columns:
      - name: artist_id
        description: The primary artist, in lyrics.artists.
      - name: artist
        description: The artist's name.
      - &song_count
        name: song_count
        description: Songs of the group for which the feature is defined.
      - &mean
        name: mean
        description: The feature's mean in the group.
      - &deviation
        name: deviation
        description: Its sample standard deviation in the group; NULL for one song.
      - &z_score
        name: z_score
        description: How far the group's mean lies from the corpus's, in the corpus's deviations.

  - name: genre_profiles
    description: >
      One row for each genre class and feature, over training songs. A song counts in each of its
      classes.
    columns:
      - name: genre
        description: The genre class.
      - *song_count
      - *mean
      - *deviation
      - *z_score

  - name: year_profiles
    description: >
      One row for each year and feature, over training songs. Length is not controlled, so read
      trends from feature_trends.
    columns:
      - &year
        name: year
        description: The songs' earliest credible year.
      - *song_count
      - *mean
      - *deviation
      - *z_score

  - name: playlist_profiles
    description: One row for each playlist and feature, over training songs.
    columns: [*song_count, *mean, *deviation, *z_score]

  - name: feature_trends
    description: One row for each genre, year and feature, with the effect of length taken out.
    columns:
      - &genre
        name: genre
        description: The genre class, or all.
      - *year
      - &feature
        name: feature
        description: The feature's name in features.catalog.
      - *song_count
      - &value
        name: value
        description: >
          The mean, as it would be in songs of the genre's mean length if is_length_controlled.
          NULL if no two songs of one period differ in length.
      - &ci_low
        name: ci_low
        description: Lower end of the value's 95% interval, taking songs as independent.
      - &ci_high
        name: ci_high
        description: Upper end of that interval.
      - &raw_value
        name: raw_value
        description: The plain mean. Read this one for length itself, such as token_count.
      - &is_length_controlled
        name: is_length_controlled
        description: True if length alone moves the feature, so that value is adjusted.

  - name: decade_trends
    description: One row for each genre, decade and feature, with the effect of length taken out.
    columns:
      - *genre
      - name: decade
        description: The decade's first year, such as 1990.
      - *feature
      - *song_count
      - *value
      - *ci_low
      - *ci_high
      - *raw_value
      - *is_length_controlled
