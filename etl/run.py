"""The whole ETL: link records to songs, clean and choose their lyrics, compute what is missing."""

import functools
import math
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from psycopg import sql

from etl.clean.refresh import refresh_lyrics
from etl.registry import (
    Installed,
    all_families,
    installed_families,
    installed_versions,
    skipped_notes,
)
from etl.store.absent import drop_family, kept_families, refuse_shared_names
from etl.store.backlog import batches, drop_orphans, find_backlog
from etl.store.publish import claimed_tables, family_table, publish
from etl.store.worker import compute_batch
from lyricsdb import freshness
from lyricsdb.connection import Connection, exclusive, scalar
from lyricsdb.database import Database
from lyricsdb.errors import UserError
from lyricsdb.ownership import refuse_others
from lyricsdb.process.executor import Workers, run_batches
from lyricsdb.process.terminal import note, progress
from lyricsdb.songs.linking import link_songs

# Below the smaller size a second process costs more to start than it saves.
_BATCH_SIZES = (128, 256)


@dataclass(frozen=True)
class Summary:
    computed_texts: int
    usable_songs: int
    failed_songs: int
    songs: int
    songs_lacking_values: int

    def __str__(self) -> str:
        sentences = [
            f"Computed features for {self.computed_texts:,} texts.",
            f"{self.usable_songs:,} of {self.songs:,} songs are usable.",
        ]
        if self.failed_songs:
            sentences.append(f"{self.failed_songs:,} failed: see features.failures.")
        if self.songs_lacking_values:
            sentences.append(
                f"A plug-in failed on {self.songs_lacking_values:,} of the usable songs, where its "
                "values are NULL: see features.failures."
            )
        return " ".join(sentences)


def _forget(connection: Connection, families: Collection[str]) -> None:
    for name in families:
        table = family_table(all_families()[name])
        with connection.transaction():
            connection.execute(sql.SQL("delete from {}").format(table))
            connection.execute("delete from features.failures where family = %s", [name])


def _compute_backlog(connection: Connection, versions: Mapping[str, str], workers: Workers) -> int:
    count = find_backlog(connection, versions)
    if not count:
        return 0
    # A whole number of rounds, so that no worker idles while another does a last batch.
    smallest, largest = _BATCH_SIZES
    rounds = math.ceil(count / workers.processes / largest)
    size = max(smallest, math.ceil(count / workers.processes / rounds))
    with progress() as bars:
        bar = bars.add_task("Features", total=count)
        work = functools.partial(compute_batch, Database.of(connection))
        for done in run_batches(work, batches(connection, versions, size), workers):
            bars.advance(bar, done)
    return count


def _summary(connection: Connection, computed: int) -> Summary:
    counts = connection.execute(
        """
        select
            count(*) filter (where status = 'ok' and is_failed is not true),
            count(*) filter (where status = 'ok' and is_failed),
            count(*),
            count(*) filter (where status = 'ok' and not is_failed)
        from lyrics.choices
        left join (
            select text_id, bool_or(fails_song) as is_failed from features.failures group by text_id
        ) as failures using (text_id)
        """
    ).fetchall()
    return Summary(computed, *counts[0])


def _check_recomputable(names: Collection[str], installed: Sequence[Installed]) -> None:
    if unknown := set(names) - all_families().keys():
        raise UserError(
            f"There is no family {', '.join(sorted(unknown))}.\n"
            f"Choose from: {', '.join(all_families())}."
        )
    for entry in installed:
        if entry.family.name in names and not entry.version:
            raise UserError(
                f"The family {entry.family.name} cannot be computed here, so its values stay.\n"
                f"{entry.skip_reason}"
            )


def _start(
    connection: Connection, installed: Sequence[Installed], drop: Collection[str], snapshot_id: str
) -> dict[str, str | None]:
    """Returns the families to keep as they are. A refusal here leaves everything as it was."""
    refuse_others(connection, claimed_tables())
    with connection.transaction():
        for name in dict.fromkeys(drop):
            drop_family(connection, name, installed)
        kept = kept_families(connection, installed)
        refuse_shared_names(connection, installed, kept)
        # No snapshot brings back a dropped table.
        freshness.mark_started(connection, None if drop else snapshot_id)
    for line in skipped_notes(installed):
        note(line)
    if stored := [name for name, version in kept.items() if version]:
        note(
            f"Keeping the stored values of {', '.join(stored)}, which cannot be computed here: new "
            "songs get none. `versebase etl --drop-family NAME` removes a family for good."
        )
    return kept


def _kept_versions(connection: Connection, kept: Mapping[str, str | None]) -> dict[str, str]:
    """An installation that can compute these must see whether it has songs to fill in."""
    return {
        name: version + freshness.PARTIAL if find_backlog(connection, {name: version}) else version
        for name, version in kept.items()
        if version
    }


def _stored_rule(connection: Connection, thesis_rule: bool | None) -> bool:
    """Store the user's choice, if there is one, before any song follows it."""
    if thesis_rule is not None:
        connection.execute(
            "insert into lyrics.settings values ('thesis_rule', to_jsonb(%s)) "
            "on conflict (name) do update set value = excluded.value",
            [thesis_rule],
        )
    return bool(scalar(connection, "select value from lyrics.settings where name = 'thesis_rule'"))


def run_etl(
    connection: Connection,
    workers: Workers | None = None,
    *,
    thesis_rule: bool | None = None,
    recompute: Collection[str] = (),
    drop: Collection[str] = (),
) -> Summary:
    workers = workers or Workers()
    with (
        freshness.rebuilding_marts(connection) if drop else exclusive(connection, freshness.BUILD),
        freshness.snapshot_for_readers(connection) as snapshot_id,
    ):
        installed = installed_families()
        _check_recomputable(recompute, installed)
        kept = _start(connection, installed, drop, snapshot_id)
        thesis_rule = _stored_rule(connection, thesis_rule)
        # Read first: rows that an import adds while this runs must leave the stamp outdated.
        raw = freshness.raw_digest(connection)
        link_songs(connection)
        refresh_lyrics(connection, workers, thesis_rule=thesis_rule)
        publish(connection, installed, kept)
        _forget(connection, recompute)
        versions = {entry.family.name: entry.version for entry in installed if entry.version}
        computed = _compute_backlog(connection, versions, workers)
        drop_orphans(connection)
        failures = scalar(connection, "select bit_xor(text_id) from features.failures")
        built = installed_versions() | _kept_versions(connection, kept)
        freshness.mark_built(connection, raw, built, f"{thesis_rule}:{failures}")
        return _summary(connection, computed)
