"""The count at each step from imported rows to usable songs. It only reads, and needs no marts."""

from collections import Counter
from typing import NamedTuple

from etl.ingest.rows import unquoted
from lyricsdb.connection import Connection

_REASONS_SHOWN = 6

_TOTALS = """
    select
        count(*) filter (where origin = 'file'),
        count(*) filter (where origin = 'answer'),
        count(*) filter (
            where origin = 'file' and artist is not null and title is not null and song_id is null
        ),
        count(*) filter (
            where external_id is not null and (artist is null or title is null) and song_id is null
        ),
        (select count(*) from lyrics.songs)
    from raw.in_force
    join raw.records using (record_id)
    left join lyrics.song_records using (record_id)
"""
_REJECTIONS = """
    select reason, count(*) from raw.rejections
    where not exists (select from raw.imports where import_id = rejections.import_id and is_undone)
    group by reason
"""
_STATUSES = """
    with failures as (
        select distinct on (text_id) text_id, family || ': ' || reason as reason
        from features.failures
        where fails_song
        order by text_id, family
    )
    select
        case
            when choices.status is null then 'waiting'
            when choices.status = 'ok' and failures.text_id is not null then 'failed'
            else choices.status
        end,
        case choices.status
            when 'ok' then failures.reason
            when 'other_language' then choices.language
            else choices.reason
        end,
        count(*)
    from lyrics.songs
    left join lyrics.choices using (song_id)
    left join failures using (text_id)
    group by 1, 2
"""
_PLUG_IN_FAILURES = """
    select family, count(*) from features.failures join lyrics.choices using (text_id)
    where status = 'ok' and text_id not in (select text_id from features.failures where fails_song)
    group by family order by family
"""
_UNUSABLE = (
    "no_lyrics", "instrumental", "excerpt", "not_lyrics", "other_language", "conflict", "failed",
)  # fmt: skip


class Step(NamedTuple):
    name: str
    size: int
    reason: str | None = None


def funnel(connection: Connection) -> list[Step]:
    """The songs' statuses, with `waiting` and `usable`, add up to `songs`."""
    with connection.transaction():
        # One snapshot, so that the counts add up while another command writes.
        connection.execute("set transaction isolation level repeatable read, read only")
        imported, crawled, unlinked, nameless, songs = connection.execute(_TOTALS).fetchall()[0]
        rejections: Counter[str] = Counter()
        for reason, count in connection.execute(_REJECTIONS):
            rejections[unquoted(reason)] += count
        statuses = connection.execute(_STATUSES).fetchall()
        lacking = [
            Step("usable, with NULLs", count, f"the plug-in {family} failed: see features.failures")
            for family, count in connection.execute(_PLUG_IN_FAILURES)
        ]

    def reasons(status: str) -> Counter[str]:
        return Counter({reason: count for name, reason, count in statuses if name == status})

    steps = [*_by_reason("rejected rows", rejections), Step("imported rows", imported)]
    if crawled:
        steps.append(Step("crawled records", crawled))
    if unlinked:
        steps.append(Step("waiting rows", unlinked, "not yet tied to a song: run `versebase etl`"))
    elif nameless:
        steps.append(Step("waiting rows", nameless, "no one song has their id yet"))
    steps.append(Step("songs", songs))
    if waiting := reasons("waiting").total():
        steps.append(Step("waiting", waiting, "not yet cleaned: run `versebase etl`"))
    for status in _UNUSABLE:
        steps += _by_reason(status, reasons(status))
    return [*steps, Step("usable", reasons("ok").total()), *lacking]


def _by_reason(name: str, counts: Counter[str]) -> list[Step]:
    ranked = sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    shown = ranked if len(ranked) <= _REASONS_SHOWN + 1 else ranked[:_REASONS_SHOWN]
    steps = [Step(name, count, reason) for reason, count in shown]
    if rest := ranked[len(shown) :]:
        steps.append(Step(name, sum(count for _, count in rest), f"{len(rest):,} others"))
    return steps
