"""Web servers on loopback, and invented responses in the shape of each source's."""

import contextlib
import html
import json
import threading
import time
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from lyricsdb.songs.records import Record, add_records

VERSE = "Rain on tin\nWind in wires\n\nDown the drain it goes"
VERSE_HTML = "Rain on tin<br>\nWind in wires<br/><br>\nDown the drain it goes"


@dataclass
class Reply:
    body: object = ""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Seen:
    path: str
    query: dict
    headers: dict
    time: float


@dataclass
class Server:
    url: str
    seen: list


MISS = Reply("", 404)


@contextlib.contextmanager
def serve(respond):
    """`respond(request)` returns a Reply, or the body of one: bytes, text or data for JSON."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        protocol_version = "HTTP/1.1"
        disable_nagle_algorithm = True

        def do_GET(self):
            url = urlsplit(self.path)
            request = Seen(url.path, dict(parse_qsl(url.query)), dict(self.headers), time.time())
            seen.append(request)
            reply = respond(request)
            reply = reply if isinstance(reply, Reply) else Reply(reply)
            body = reply.body if isinstance(reply.body, bytes | str) else json.dumps(reply.body)
            body = body.encode() if isinstance(body, str) else body
            self.send_response(reply.status)
            for name, value in {"Content-Length": len(body), **reply.headers}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        def handle(self):
            with contextlib.suppress(ConnectionError):  # the crawler was killed, or gave up
                super().handle()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield Server(f"http://127.0.0.1:{server.server_port}", seen)
        finally:
            server.shutdown()


@contextlib.contextmanager
def serve_all(responders):
    with contextlib.ExitStack() as stack:
        yield {name: stack.enter_context(serve(respond)) for name, respond in responders.items()}


def mirrors(servers):
    return [f"--base-url={name}={server.url}" for name, server in servers.items()]


def add_songs(connection, songs):
    """Each song is its artist and title, and perhaps a mapping of other columns."""
    records = (
        Record(source="list", artist=artist, title=title, **dict(*more))
        for artist, title, *more in songs
    )
    add_records(connection, records)


def latest_answers(connection):
    """Each (source, artist, title)'s last answer, with the columns of its record."""
    rows = connection.execute(
        """
        select answers.source, answers.artist, answers.title,
               jsonb_build_object('outcome', outcome, 'detail', detail)
               || coalesce(to_jsonb(records), '{}')
        from raw.answers left join raw.records using (record_id)
        order by answer_id
        """
    )
    return {tuple(key): answer for *key, answer in rows}


def track(artist, title, text=VERSE, **more):
    fields = {"id": 1, "duration": 200.0, "instrumental": False, "syncedLyrics": None}
    return {"artistName": artist, "trackName": title, "plainLyrics": text, **fields, **more}


def page(title, body):
    return f"<html><head><title>{html.escape(title)}</title></head><body>{body}</body></html>"


def letras_page(artist, title, body=f"<p>{VERSE_HTML}</p>"):
    return page(f"{title} - {artist} - LETRAS.MUS.BR", f'<div class="lyric-original">{body}</div>')
