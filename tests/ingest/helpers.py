from etl.ingest.options import ImportOptions
from etl.ingest.reading import Reading
from etl.ingest.rows import Rejection
from lyricsdb.songs.records import Record

VERSE = 'Rain on the café roof, "tin"\nWind in the wires'
QUOTED_VERSE = '"' + VERSE.replace('"', '""') + '"'


def write(folder, name, content):
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path


def read(path, **options):
    """The records and the rejections of a file or folder."""
    items = list(Reading(path, ImportOptions(**options)))
    return (
        [item for item in items if isinstance(item, Record)],
        [item for item in items if isinstance(item, Rejection)],
    )


def records_of(path, **options):
    records, rejections = read(path, **options)
    assert not rejections
    return records


def stated(record):
    """The fields that have a value, but for the line."""
    return {k: v for k, v in record._asdict().items() if v is not None and k != "line"}


def titles(records):
    return [record.title for record in records]
