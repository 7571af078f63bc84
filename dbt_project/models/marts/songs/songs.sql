with years as (
    select
        song_id,
        min(year) as year,
        min(year) filter (where origin = 'release') as release_year,
        min(year) filter (where origin = 'album') as album_year,
        min(year) filter (where origin = 'chart') as chart_year
    from {{ ref('stg_years') }}
    where is_credible
    group by song_id
),

genres as (
    select
        song_id,
        min(level) as level,
        array_agg(genre order by genre) as genres,
        case
            when count(*) = 1 then min(genre)
            when count(*) filter (where is_mapped) = 1 then min(genre) filter (where is_mapped)
        end as genre
    from {{ ref('song_genres') }}
    group by song_id
),

non_music as (
    select distinct song_id
    from {{ ref('stg_genre_labels') }}
    where level = 'song' and {{ is_non_music('label') }}
),

ranks as (
    select
        song_id,
        min(rank) as best_rank
    from {{ ref('stg_chart_entries') }}
    group by song_id
),

versions as (
    select
        song_id,
        count(*)::integer as version_count
    from {{ ref('stg_lyric_versions') }}
    group by song_id
)

select
    songs.song_id,
    songs.artist_id,
    songs.artist,
    songs.title,
    years.year,
    songs.status,
    songs.reason,
    songs.language,
    genres.genre,
    coalesce(genres.genres, '{}') as genres,
    genres.level as genre_level,
    non_music.song_id is null as is_music,
    case years.year
        when years.release_year then 'release'
        when years.album_year then 'album'
        when years.chart_year then 'chart'
    end as year_origin,
    years.release_year,
    years.album_year,
    years.chart_year,
    ranks.best_rank,
    records.source,
    songs.record_id,
    songs.text_id,
    songs.group_id,
    coalesce(versions.version_count, 0) as version_count,
    songs.agreeing_source_count,
    songs.contradicting_source_count,
    cardinality(
        array_remove(string_to_array(replace(texts.text, chr(10), ' '), ' '), '')
    ) as length_in_words,
    texts.text as lyrics
from {{ ref('stg_songs') }} as songs
left join years on songs.song_id = years.song_id
left join genres on songs.song_id = genres.song_id
left join non_music on songs.song_id = non_music.song_id
left join ranks on songs.song_id = ranks.song_id
left join versions on songs.song_id = versions.song_id
left join {{ source('lyrics', 'song_records') }} as records on songs.record_id = records.record_id
left join {{ source('lyrics', 'texts') }} as texts on songs.text_id = texts.text_id
