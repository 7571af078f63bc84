"""The demo's songs, from their files through the real spider to the cleaner."""

from collections import Counter

from etl.clean.cleaner import clean
from etl.ingest.importer import import_files
from lyricsdb.database import Database
from tests.crawler.loopback import latest_answers
from versebase.actions.crawling import crawl
from versebase.demo import demo_songs, serve_lyrics, write_files


def test_genres_and_decades_are_crossed_and_artists_do_not_span_them():
    usable = [song for song in demo_songs() if song.status == "ok"]
    assert list(Counter((song.genre, song.year // 10) for song in usable).values()) == [10] * 9
    assert list(Counter((s.artist, s.genre, s.year // 10) for s in usable).values()) == [5] * 18
    assert len({(song.year, song.rank) for song in demo_songs()}) == len(demo_songs())


def test_the_crawled_songs_clean_to_the_words_as_written(db, tmp_path):
    accounts = import_files(db, write_files(tmp_path))
    assert [account.added_count for account in accounts] == [99, 99, 75]
    with serve_lyrics() as url:
        [summary] = crawl(Database.named(), base_urls={"lrclib": url}, only_missing=True)
    assert summary.outcomes == {"found": 93, "instrumental": 3, "not_found": 3}
    answers = latest_answers(db)
    noisy_count = 0
    for song in demo_songs():
        if song.lyrics:
            crawled = answers["lrclib", song.artist, song.title]["lyrics"]
            cleaned = clean(crawled, artist=song.artist, title=song.title)
            assert cleaned.status == song.status, song.title
            assert cleaned.text.split() == song.lyrics.split(), song.title
            noisy_count += crawled != song.lyrics
    assert noisy_count > 50
