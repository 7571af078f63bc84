"""Finding and loading the spaCy pipeline."""

import functools
import json
import os
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

from lyricsdb.errors import UserError
from lyricsdb.process import conda

if TYPE_CHECKING:
    from spacy.language import Language

_DEFAULT = "en_core_web_sm"
_DEFAULT_VERSION = "3.8.0"


def pipeline_folder() -> Path:
    """The pipeline that `VERSEBASE_SPACY_MODEL` names, by package or path; else the default."""
    chosen = os.environ.get("VERSEBASE_SPACY_MODEL")
    if not chosen:
        root = conda.installed(
            f"{_DEFAULT}-{_DEFAULT_VERSION}",
            f"spacy-model-{_DEFAULT} =={_DEFAULT_VERSION}",
            dependencies=False,
            alternative="set VERSEBASE_SPACY_MODEL to an installed spaCy pipeline",
        )
        return root / "site-packages" / _DEFAULT / f"{_DEFAULT}-{_DEFAULT_VERSION}"
    package = find_spec(chosen) if chosen.isidentifier() else None
    root = Path(package.origin).parent if package and package.origin else Path(chosen).expanduser()
    for config in (*root.glob("config.cfg"), *root.glob("*/config.cfg")):
        return config.parent
    raise UserError(
        f"VERSEBASE_SPACY_MODEL is {chosen!r}, which is not a spaCy pipeline.\n"
        "Give an installed package's name or a pipeline's folder, or unset it."
    )


@functools.cache
def _version_in(folder: Path) -> str:
    meta = json.loads((folder / "meta.json").read_bytes())
    return f"{meta['lang']}_{meta['name']}-{meta['version']}"


def pipeline_version() -> str:
    return _version_in(pipeline_folder())


def is_default_pipeline() -> bool:
    return pipeline_version() == f"{_DEFAULT}-{_DEFAULT_VERSION}"


def load_pipeline() -> "Language":
    import spacy

    return spacy.load(pipeline_folder(), exclude=["senter"])
