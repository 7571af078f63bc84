"""The installed families, ours and users' own, and the version of each."""

import functools
import importlib
import inspect
import pkgutil
import re
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from importlib.metadata import entry_points
from pathlib import Path
from types import ModuleType
from typing import Any

import etl.features
from etl.annotate.annotator import annotator_version
from etl.annotate.lyric import ENGLISH
from etl.clean.cleaner import CLEANER_VERSION
from etl.family import Evidence, Family, Unavailable
from etl.resources.lexicon import Lexicon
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


def _declared(target: object) -> list[Family]:
    """An entry point names a Family, a module with a `FAMILY`, or a package of such modules.

    A package within it lists its own in `FAMILY_MODULES`, so that slow helpers are not imported.
    The order is that of the modules' names, whatever their folders: models' inputs follow it.
    """
    family = getattr(target, "FAMILY", target)
    if isinstance(family, Family):
        return [family]
    if not isinstance(target, ModuleType):
        return []
    modules = []
    for child in pkgutil.iter_modules(getattr(target, "__path__", ())):
        path = f"{target.__name__}.{child.name}"
        modules.append(importlib.import_module(path))
        inner = getattr(modules[-1], "FAMILY_MODULES", ())
        modules += [importlib.import_module(f"{path}.{name}") for name in inner]
    modules.sort(key=lambda module: module.__name__.rpartition(".")[2])
    return [module.FAMILY for module in modules if hasattr(module, "FAMILY")]


@functools.cache
def built_in_names() -> set[str]:
    return {family.name for family in _declared(etl.features)}


def _check_names(kind: str, names: list[str], taken: tuple[str, ...]) -> None:
    for name, count in Counter([*names, *taken]).items():
        if count > 1:
            raise UserError(f"The {kind} name {name!r} is already taken. Rename the new {kind}.")
        if not _NAME.fullmatch(name):
            raise UserError(
                f"{name!r} cannot name any {kind}. Use up to 55 lower-case letters, digits and '_'."
            )


@functools.cache
def all_families() -> dict[str, Family]:
    found: list[Family] = []
    for entry in sorted(entry_points(group="versebase.families"), key=lambda entry: entry.value):
        try:
            declared = _declared(entry.load())
        except Exception as error:
            raise UserError(
                f"The entry point {entry.value} does not load: {error!r}\nFix or uninstall it."
            ) from error
        if not declared:
            raise UserError(f"The entry point {entry.value} holds no Family. Fix or uninstall it.")
        found += declared
    _check_names("family", [family.name for family in found], FIXED_TABLES)
    features = [feature.name for family in found for feature in family.features]
    _check_names("feature", features, _FIXED_COLUMNS)
    kinds = [declared.kind for family in found for declared in family.evidence]
    _check_names("evidence", kinds, ("all",))
    _check_names("term model", [model for family in found for model in family.term_models], ())
    return {family.name: family for family in found}


def declared_catalog() -> list[dict[str, Any]]:
    """The rows that `lyricsdb.catalog.read_catalog` would give, with no database."""
    return [
        row | {"in_default_models": family.in_default_models}
        for family in all_families().values()
        for row in family.catalog_rows()
    ]


def declared_evidence() -> dict[str, Evidence]:
    return {each.kind: each for family in all_families().values() for each in family.evidence}


def downloadable_lexicons() -> dict[str, Lexicon[Any]]:
    required = (each for family in all_families().values() for each in family.requires)
    return {each.name: each for each in required if isinstance(each, Lexicon)}


def _version(family: Family) -> str:
    code = str(family.version)
    if family.version is None:
        function: Any = family.compute or family.compute_batch
        function = getattr(function, "func", function)  # of a functools.partial
        code = Path(inspect.getfile(function)).read_text(encoding="utf-8")
    required = [requirement.version() for requirement in family.requires]
    if family.resources:
        required.append(family.resources())
    # English goes unsaid, so that values stored before families had languages stay current.
    if (languages := sorted(family.languages or ["any"])) != [ENGLISH]:
        required += languages
    parts = (
        code,
        annotator_version(),
        "/".join(map(str, required)),
        family.keyed_by,
        *family.feature_names,
    )
    return f"{family.version or 0}-{hash_id(*parts) % 2**32:08x}"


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


def installed_versions() -> dict[str, str]:
    """`cleaner`, and each family that can run here."""
    families = {entry.family.name: entry.version for entry in installed_families() if entry.version}
    return {"cleaner": CLEANER_VERSION, **families}
