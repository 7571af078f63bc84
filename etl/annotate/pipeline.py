"""Finding and loading the spaCy pipeline, and running it as it is."""

import functools
import json
import os
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING

import xxhash

from etl.annotate.lyric import Line, Name
from etl.annotate.tokens import TokenLine
from lyricsdb.errors import UserError
from lyricsdb.process import conda

if TYPE_CHECKING:
    from spacy.language import Language
    from spacy.tokens import Doc

NAME_LABELS = frozenset({"PERSON", "ORG", "GPE", "LOC", "FAC"})

_SETTING = "VERSEBASE_SPACY_MODEL"
_DEFAULT = "en_core_web_sm"
_DEFAULT_VERSION = "3.8.0"
_DEFAULT_RELEASE = f"{_DEFAULT}-{_DEFAULT_VERSION}"
_DEFAULT_CONTENT = "e1730eec99e0f0b8"


def pipeline_folder() -> Path:
    """The pipeline that `VERSEBASE_SPACY_MODEL` names, by package or path; else the default."""
    chosen = os.environ.get(_SETTING)
    if not chosen:
        root = conda.installed(
            _DEFAULT_RELEASE,
            f"spacy-model-{_DEFAULT} =={_DEFAULT_VERSION}",
            dependencies=False,
            alternative="set VERSEBASE_SPACY_MODEL to an installed spaCy pipeline",
        )
        return root / "site-packages" / _DEFAULT / _DEFAULT_RELEASE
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
    """A pipeline that was trained further keeps its name and number, so its content counts too."""
    meta = json.loads((folder / "meta.json").read_bytes())
    content = xxhash.xxh3_64()
    for file in sorted([*folder.glob("tokenizer"), *folder.glob("*/**/*")]):
        if file.is_file():
            content.update(file.read_bytes())
    if content.hexdigest() == _DEFAULT_CONTENT:
        return _DEFAULT_RELEASE
    return f"{meta['lang']}_{meta['name']}-{meta['version']}-{content.hexdigest()}"


def pipeline_version() -> str:
    return _version_in(pipeline_folder()) if os.environ.get(_SETTING) else _DEFAULT_RELEASE


def is_default_pipeline() -> bool:
    return pipeline_version() == _DEFAULT_RELEASE


def load_pipeline() -> Language:
    import spacy

    return spacy.load(pipeline_folder(), exclude=["senter"])


def _make_doc(pipeline: Language, line: TokenLine) -> Doc:
    from spacy.tokens import Doc

    doc = Doc(pipeline.vocab, words=line.forms, spaces=line.spaces)
    for token, norm in zip(doc, line.model_norms, strict=True):
        token.norm_ = norm
    return doc


def run_pipeline(pipeline: Language, lines: Sequence[TokenLine]) -> list[Line]:
    docs = pipeline.pipe(_make_doc(pipeline, line) for line in lines)
    return [
        Line(
            text=line.text,
            starts=line.starts,
            ends=line.ends,
            norms=[form.lower() for form in line.forms],
            lemmas=[token.lemma_.lower() for token in doc],
            tags=[token.tag_ for token in doc],
            pos=[token.pos_ for token in doc],
            heads=[token.head.i for token in doc],
            deps=[token.dep_ for token in doc],
            names=[Name(e.start, e.end, e.label_) for e in doc.ents if e.label_ in NAME_LABELS],
        )
        for line, doc in zip(lines, docs, strict=True)
    ]
