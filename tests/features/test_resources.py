"""Finding, versioning and downloading lexicons. Every download is from a loopback server."""

import functools
import gzip
import hashlib
import threading
from dataclasses import replace
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pytest

from etl.family import Unavailable
from etl.features.sentiment.opinion import OPINION
from etl.features.wording.slang import URBAN
from etl.registry import downloadable_lexicons, installed_families
from etl.resources.lexicon import fetch
from lyricsdb.errors import UserError
from tests.features.lexicons import write_lexicons
from tests.shared_data import shared

LEXICONS = downloadable_lexicons()


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("VERSEBASE_RESOURCES", str(tmp_path / "lexicons"))
    return tmp_path / "lexicons"


@pytest.fixture
def served(tmp_path):
    (tmp_path / "served").mkdir()
    return tmp_path / "served"


@pytest.fixture
def mirror(served):
    handler = functools.partial(SimpleHTTPRequestHandler, directory=served)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/"
        server.shutdown()


def pinned_to(lexicon, folder, names):
    sums = {name: hashlib.sha256((folder / name).read_bytes()).hexdigest() for name in names}
    return replace(lexicon, downloads=sums)


def skipped():
    return {entry.family.name for entry in installed_families() if entry.skip_reason} - {
        "embedding"
    }


def test_a_missing_lexicon_skips_only_its_family(folder):
    assert skipped() == {"opinion", "sentistrength", "slang"}
    write_lexicons(folder)
    assert skipped() == set()
    (folder / "negative-words.txt").unlink()
    assert skipped() == {"opinion"}
    with pytest.raises(Unavailable, match=r"negative-words\.txt .* resources fetch opinion"):
        OPINION.version()


@pytest.mark.parametrize("kept_bytes", [0, 12])
@pytest.mark.parametrize("name", LEXICONS)
def test_a_cut_off_file_is_named_as_damaged(folder, name, kept_bytes):
    file = write_lexicons(folder) / LEXICONS[name].files[0]
    file.write_bytes(file.read_bytes()[:kept_bytes])
    with pytest.raises(Unavailable, match=f"{file.name}.* is damaged"):
        LEXICONS[name].version()


def test_an_edited_lexicon_has_a_new_version_and_is_read_again(folder):
    write_lexicons(folder)
    before = OPINION.version()
    (folder / "positive-words.txt").write_text("snug\n")
    assert OPINION.version() != before
    assert OPINION.load() == {"snug": 1, "gloom": -1, "odd": -1}


def test_fetched_headwords_have_the_version_of_the_same_list_in_a_folder(folder, served, mirror):
    (served / "A.data").write_text("Azorb\r\nazorb\na two-word entry\nain'tcha\nA1\n")
    (served / "B.data").write_text("blixt\n")
    lexicon = pinned_to(URBAN, served, ["A.data", "B.data"])
    fetch(lexicon, mirror)
    fetched = lexicon.version()
    assert [word in lexicon.load() for word in ("azorb", "a1", "zz")] == [True, False, False]
    with gzip.open(folder / "urban_headwords.txt.gz", "wb", compresslevel=1) as file:
        file.write(b"ain'tcha\nazorb\nblixt\n")
    assert lexicon.version() == fetched


def test_a_failed_fetch_installs_nothing_and_resumes(folder, served, mirror):
    lexicon = pinned_to(OPINION, write_lexicons(served), OPINION.files)
    negative = served / "negative-words.txt"
    genuine = negative.read_bytes()
    negative.write_text("<html>Please sign in</html>")
    with pytest.raises(UserError, match=r"negative-words\.txt does not have the pinned checksum"):
        fetch(lexicon, mirror)
    assert not list(folder.glob("*.txt"))
    negative.write_bytes(genuine)
    (served / "positive-words.txt").unlink()  # already downloaded
    fetch(lexicon, mirror)
    assert lexicon.load()["glad"] == 1
    assert {path.name for path in folder.iterdir()} - {".lock"} == set(lexicon.files)


def test_the_command_shows_terms_and_causes_but_no_password(cli, folder, mirror):
    result = cli("resources", "fetch", "--mirror", mirror.replace("//", "//me:hush@"), check=False)
    assert result.returncode == 1
    assert all(lexicon.terms in result.stderr for lexicon in LEXICONS.values())
    assert "Could not download A.data (HTTP 404)" in result.stderr
    assert "hush" not in result.stdout + result.stderr
    assert cli("resources").stdout.count("missing") == 3


def test_the_published_files_pass_their_pins(cli, folder, served, mirror, monkeypatch):
    published = shared("lexicons")
    for file in published.iterdir():
        (served / file.name).symlink_to(file)
    cli("resources", "fetch", "opinion", "sentistrength", "--mirror", mirror)
    for name in ("opinion", "sentistrength"):
        assert LEXICONS[name].version() == LEXICONS[name].published_version
    monkeypatch.setenv("VERSEBASE_RESOURCES", str(published))
    assert all(lexicon.version() == lexicon.published_version for lexicon in LEXICONS.values())
    assert len(OPINION.load()) == 2006 + 4783 - 3  # three words are on both lists
