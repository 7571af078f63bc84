"""The features that a database has, and which of them a name such as `LX+DR` means."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
import pandas as pd

from lyricsdb.connection import Connection
from lyricsdb.errors import UserError
from lyricsdb.frames import read_frame

_FEATURES = """
    select catalog.*, families.version, families.languages, families.in_default_models
    from features.catalog join features.families on families.name = catalog.family
    where families.version is not null or %s
    order by catalog.position, catalog.name
"""


def read_catalog(connection: Connection, *, skipped_too: bool = False) -> pd.DataFrame:
    """The rows of features.catalog in order, each with what its family declares."""
    return read_frame(connection, _FEATURES, [skipped_too])


def read_families(connection: Connection) -> pd.DataFrame:
    """The rows of features.families, indexed by name. A skipped family has no version."""
    return read_frame(connection, "select * from features.families order by name").set_index("name")


class Members(NamedTuple):
    # Marks rows of the catalogue.
    features: npt.NDArray[Any]
    # Those of the caller's `others` that were named.
    others: set[str]


def named(catalog: pd.DataFrame, *names: str) -> npt.NDArray[Any]:
    """Marks the features that have one of these names, or whose family or set has.

    `family:NAME` means only a family, since a set may have the same name.
    """
    wanted = {name.strip().lower() for name in names}
    rows = catalog[["name", "family", "feature_sets"]].to_numpy()
    known = (
        (name, family, f"family:{family}", *map(str.lower, sets)) for name, family, sets in rows
    )
    return np.array([not wanted.isdisjoint(own) for own in known], bool)


def resolve(
    catalog: pd.DataFrame,
    *expressions: str,
    unions: Mapping[str, Sequence[str]] | None = None,
    others: Collection[str] = (),
) -> Members:
    """All that the expressions name. Each joins sets, families, features or `ALL` with '+'.

    `ALL` is what default models read, so that `ALL+mine` can be compared with it.
    `unions` has further names, in capitals, for several of those. `others` are the lower-case
    names of what the caller has beside the catalogue, such as `tfidf`.
    """
    members = Members(np.zeros(len(catalog), bool), set())
    given = (part.strip() for expression in expressions for part in expression.split("+"))
    for part in (part for name in given for part in (unions or {}).get(name.upper(), [name])):
        marks = catalog["in_default_models"] if part.lower() == "all" else named(catalog, part)
        members.features[marks] = True
        if part.lower() in others:
            members.others.add(part.lower())
        elif not marks.any():
            sets = {label for labels in catalog["feature_sets"] for label in labels}
            raise UserError(
                f"No feature set, family or feature is named {part!r}.\n"
                f"Choose from {', '.join(sorted({*sets, *(unions or ()), 'ALL', *others}))}, "
                "or see `versebase features`."
            )
    return members
