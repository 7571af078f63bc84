"""The column names and data sets that are recognised. This module is data.

Names are compared without case, accents, spaces or punctuation.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

ACOUSTIC_SHARES = (
    "danceability",
    "energy",
    "speechiness",
    "liveness",
    "acousticness",
    "valence",
    "instrumentalness",
)
GENRE_LEVELS = {
    "genre": "song",
    "album_genre": "album",
    "artist_genre": "artist",
    "playlist_genre": "playlist",
}

# Field: the names of its column, the likeliest first. Each field is also known by its own name.
COLUMN_NAMES = {
    "artist": """
        track_artist artist_name artist_names artists track_artists track.artistName
        primary_artist.name artist.name artists.name performer singer band artist(s)_name
        Künstlername(n) Künstler Interpret artiste Nom(s)_de_l'artiste artista
        Nombre(s)_del_artista Nome_dell'artista Nome(s)_do_artista Naam_van_artiest artiest
        Artistens_namn Sanatçı_Adı アーティスト名 исполнитель""",
    "title": """
        track_name track_title song_title song_name track.trackName song track Titel titre
        Nom_du_titre título titolo canción Nombre_de_la_canción Nome_della_traccia Nome_da_faixa
        Nummernaam Låtens_namn Parça_Adı トラック名 название name""",
    "lyrics": """
        lyric song_lyrics plain_lyrics lyrics_text song_text text Liedtext paroles letra testo
        synced_lyrics""",
    "album": "album_name track_album_name track.albumName album.name album_title",
    "url": "link lyrics_url song_url",
    "source": "site lyrics_source",
    "external_id": "track_id track_uri track.trackUri song_id id spotify_id uri",
    "is_instrumental": "instrumental",
    "genre": "genres track_genre song_genre",
    "artist_genre": "artist_genres",
    "album_genre": "album_genres",
    "playlist_genre": "",
    "year": "release_year release_date released release date Jahr année año",
    "album_year": """
        album_release_date track_album_release_date album_date album.release_date
        Veröffentlichungsdatum_des_Albums""",
    "chart": "chart_name",
    "chart_year": "",
    "chart_date": "chart_week week_id",
    "rank": "chart_rank chart_position current_week this_week week_position ranking",
    "playlist": "playlist_name playlists.name playlist_title",
    "playlist_owner": "playlist_user",
    "playlist_id": "playlists.pid pid playlist_uri",
    "playlist_position": "",
    **dict.fromkeys(ACOUSTIC_SHARES, ""),
    "tempo": "bpm",
    "loudness": "loudness_db",
    "duration_ms": "track_duration_ms Track-Dauer_(ms)",
    "duration": "duration_s duration_sec duration_seconds",
}

# Names that mean a field only beside a playlist.
PLAYLIST_COLUMN_NAMES = {
    "playlist_owner": "owner user_id user",
    "playlist_position": "position pos",
}
# Names that mean a field only beside neither a playlist nor an album.
LIST_COLUMN_NAMES = {"rank": "position pos place"}
# Names that mean a field only beside a rank.
CHART_COLUMN_NAMES = {"chart_date": "date week", "chart_year": "year"}


@dataclass(frozen=True)
class Layout:
    """A data set, known by having all of the columns in `signature`."""

    signature: str
    columns: Mapping[str, str] = field(default_factory=dict)  # "" keeps a field from being read
    constants: Mapping[str, str] = field(default_factory=dict)
    is_one_playlist: bool = False  # and the file has the playlist's name
    artist_ids: str | None = None  # a column with an id for each artist of the credit


_SPOTIFY = {"source": "spotify"}

LAYOUTS = {
    "Genius": Layout(
        "title tag artist year views features lyrics id", {"genre": "tag"}, {"source": "genius"}
    ),
    "MetroLyrics": Layout("index song year artist genre lyrics", {}, {"source": "metrolyrics"}),
    "songdata": Layout("artist song link text", {}, {"source": "lyricsfreak"}),
    "Exportify with features": Layout(
        "Track_URI Track_Name Artist_Name(s) Release_Date Added_At",
        {"artist_genre": "Genres", "album_year": "Release_Date"},
        _SPOTIFY,
        is_one_playlist=True,
    ),
    "Exportify": Layout(
        "Track_URI Track_Name Artist_URI(s) Artist_Name(s)",
        constants=_SPOTIFY,
        is_one_playlist=True,
        artist_ids="Artist_URI(s)",
    ),
    "Exportify in German": Layout(
        "Track-URI Track-Name Künstler-URI(s) Künstlername(n)",
        constants=_SPOTIFY,
        is_one_playlist=True,
        artist_ids="Künstler-URI(s)",
    ),
    "Spotify playlists": Layout("playlists.name track_uri", constants=_SPOTIFY),
    "Spotify account": Layout("playlists.name track.trackName", constants=_SPOTIFY),
    "Hot 100": Layout("chart_week current_week performer", constants={"chart": "hot-100"}),
    "Hot 100 as JSON": Layout("song this_week peak_position", constants={"chart": "hot-100"}),
    "Hot 100 by week id": Layout("weekid week_position performer", constants={"chart": "hot-100"}),
    "Year-end hits": Layout(
        "artist title year rank genre lyrics danceability", {"artist_genre": "genre"}
    ),
    "Music4All metadata": Layout(
        "id spotify_id popularity release", {"external_id": "id", "album_year": "release"}
    ),
}

# Exportify translates its headers but keeps their order, so their place names them.
EXPORTIFY_HEADER = (
    "Track URI",
    "Track Name",
    "Artist URI(s)",
    "Artist Name(s)",
    "Album URI",
    "Album Name",
    "Album Artist URI(s)",
    "Album Artist Name(s)",
    "Album Release Date",
    "Album Image URL",
    "Disc Number",
    "Track Number",
    "Track Duration (ms)",
    "Track Preview URL",
    "Explicit",
    "Popularity",
    "ISRC",
    "Added By",
    "Added At",
)
