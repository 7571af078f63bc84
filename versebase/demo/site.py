"""A site on loopback that answers as LRCLIB does, with the noise of real uploads."""

import contextlib
import json
import threading
from collections.abc import Iterator
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from versebase.demo.songs import DemoSong, demo_songs


def _uploaded_texts(song: DemoSong, number: int) -> tuple[str | None, str | None]:
    """Plain and synced lyrics. Each artist's five songs get the five kinds of upload."""
    if song.lyrics is None:
        return None, None
    first, chorus, second = song.stanzas
    labelled = f"[Verse 1]\n{first}\n\n[Chorus]\n{chorus}\n\n[Verse 2]\n{second}\n\n[Chorus]"
    match number % 5:
        case 0:  # pasted from a page, with its header, advert and footer
            advert = f"See {song.artist} LiveGet tickets as low as $35You might also like"
            page = labelled.replace("[Verse 2]", f"{advert}[Verse 2]")
            return f"{number + 2} Contributors{song.title} Lyrics{page}\n{chorus}7Embed", None
        case 1:  # the second chorus is only named
            return labelled, None
        case 2:  # only a karaoke file
            lines = enumerate(song.lyrics.splitlines(), 2)
            return None, "\n".join(f"[{n // 12:02}:{n % 12 * 5:02}.00] {s}" for n, s in lines)
        case 3:  # saved on Windows, with HTML entities left in
            return song.lyrics.replace("'", "&#39;").replace("\n", "\r\n"), None
        case _:
            return song.lyrics, None


def _track(song: DemoSong, number: int) -> dict[str, Any]:
    plain, synced = _uploaded_texts(song, number)
    return {
        "id": number + 1,
        "trackName": song.title,
        "artistName": song.artist,
        "duration": song.acoustic["duration_ms"] / 1000,
        "instrumental": song.status == "instrumental",
        "plainLyrics": plain,
        "syncedLyrics": synced,
    }


class _Lrclib(BaseHTTPRequestHandler):
    def do_GET(self) -> None:
        url = urlsplit(self.path)
        query = dict(parse_qsl(url.query))
        asked = query.get("artist_name"), query.get("track_name")
        hits = [
            _track(song, number)
            for number, song in enumerate(demo_songs())
            if (song.artist, song.title) == asked and song.status != "no_lyrics"
        ]
        if url.path == "/api/search":
            self._send(200, hits)
        elif url.path == "/api/get" and hits:
            self._send(200, hits[0])
        else:
            self._send(404, {"name": "TrackNotFound", "statusCode": 404})

    def _send(self, status: int, reply: object) -> None:
        body = json.dumps(reply).encode()
        with contextlib.suppress(ConnectionError):  # the crawl was interrupted
            self.send_response(status)
            self.send_header("Content-Type", "application/json")
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, format: str, *args: Any) -> None:
        """The demo's own progress is all that should show."""


@contextlib.contextmanager
def serve_lyrics() -> Iterator[str]:
    """Serve the songs on a free port, and yield the base URL for the source `lrclib`."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Lrclib) as server:
        threading.Thread(target=server.serve_forever, args=(0.05,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()
