"""Tying the rows of tables of artists and years to the songs that they describe."""

import itertools
from operator import itemgetter

from lyricsdb.connection import Connection
from lyricsdb.songs import identity

_LINK = """
    delete from lyrics.group_records;
    insert into lyrics.group_records (record_id, artist_id, year, source)
    select record_id, artist_id, case when subject = 'year' then release_year end, filed.source
    from filed join raw.records using (record_id)
    where subject in ('artist', 'year')
"""
_CREDITS = """
    select artist_id, credited.credits, record_id, artist
    from (
        select artist_id, array_agg(distinct artist) as credits from lyrics.songs
        where artist_id in (select artist_id from lyrics.group_records)
        group by artist_id
    ) as credited
    join lyrics.group_records using (artist_id)
    join raw.records using (record_id)
    order by artist_id
"""
_NARROW = "update lyrics.group_records set credits = %s::text[] where record_id = %s"


def link_groups(connection: Connection) -> None:
    """A row for `Ada Vale & Bo Finch` describes the songs of that credit, not all of Ada's."""
    connection.execute(_LINK)
    narrowed = []
    for (_, credits), own in itertools.groupby(connection.execute(_CREDITS), itemgetter(0, 1)):
        names = {record_id: artist for *_, record_id, artist in own}
        shared = {identity.normalise(n) for n in names.values() if identity.is_shared_credit(n)}
        for record_id, name in names.items() if shared else ():
            if (key := identity.normalise(name)) in shared:
                meant = [credit for credit in credits if identity.normalise(credit) == key]
            else:
                meant = [credit for credit in credits if identity.normalise(credit) not in shared]
            narrowed.append((meant, record_id))
    connection.cursor().executemany(_NARROW, narrowed)
