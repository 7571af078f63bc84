"""The installed families, ours and users' own, and the version of each."""

import functools
import importlib
import inspect
import pkgutil
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType

from etl.annotate.annotator import annotator_version
from etl.family import Family, Unavailable
from lyricsdb.errors import UserError
from lyricsdb.hashing import hash_id

_NAME = re.compile(r"[a-z][a-z0-9_]{0,54}")
FIXED_TABLES = ("annotations", "builds", "catalog", "evidence", "failures", "families", "terms")
_FIXED_COLUMNS = ("input_id", "song_id", "text_id", "vector", "version")


@dataclass(frozen=True)
class Installed:
    """A family with its version here, or with the reason why it cannot run here."""

    family: Family
    version: str | None
    skip_reason: str | None = None


def _declared(target: object) -> Iterator[Family]:
    """An entry point names a Family, a module with a `FAMILY`, or a package of such modules."""
    family = getattr(target, "FAMILY", target)
    if isinstance(family, Family):
        yield family
    elif isinstance(target, ModuleType):
        for child in pkgutil.iter_modules(getattr(target, "__path__", ())):
            module = importlib.import_module(f"{target.__name__}.{child.name}")
            if hasattr(module, "FAMILY"):
                yield module.FAMILY


def _check_names(kind: str, names: list[str], taken: tuple[str, ...]) -> None:
    for name, count in Counter([*names, *taken]).items():
        if count > 1:
            raise UserError(f"The {kind} name {name!r} is already taken. Rename the new {kind}.")
        if not _NAME.fullmatch(name):
            raise UserError(
                f"{name!r} cannot name a {kind}. Use up to 55 lower-case letters, digits and '_'."
            )


@functools.cache
def all_families() -> dict[str, Family]:
    found: list[Family] = []
    for entry in sorted(entry_points(group="versebase.families"), key=lambda entry: entry.value):
        declared = list(_declared(entry.load()))
        if not declared:
            raise UserError(f"The entry point {entry.value} holds no Family. Fix or uninstall it.")
        found += declared
    _check_names("family", [family.name for family in found], FIXED_TABLES)
    features = [feature.name for family in found for feature in family.features]
    _check_names("feature", features, _FIXED_COLUMNS)
    return {family.name: family for family in found}


def _version(family: Family) -> str:
    code = str(family.version)
    if family.version is None:
        file = Path(inspect.getfile(family.compute))
        code = file.read_text(encoding="utf-8")
    resources = family.resources() if family.resources else ""
    digest = hash_id(code, annotator_version(), resources, family.keyed_by, *family.feature_names)
    return f"{family.version or 0}-{digest % 2**32:08x}"


def installed_families() -> list[Installed]:
    installed = []
    for family in all_families().values():
        try:
            installed.append(Installed(family, _version(family)))
        except Unavailable as lack:
            installed.append(Installed(family, None, str(lack)))
    return installed


def skipped_notes(installed: Iterable[Installed]) -> list[str]:
    """A line for each reason why families cannot run."""
    names: dict[str, list[str]] = {}
    for entry in installed:
        if entry.skip_reason:
            names.setdefault(entry.skip_reason, []).append(entry.family.name)
    return [f"Skipping {', '.join(skipped)}: {reason}" for reason, skipped in names.items()]
