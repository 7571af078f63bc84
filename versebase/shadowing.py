"""Noticing a user's own `etl.py` or `ml.py`, which Python would import in place of ours."""

import importlib.util
from pathlib import Path

from lyricsdb.errors import UserError


def refuse_shadowed(*packages: str) -> None:
    """Called before the import, which would run the user's script."""
    for name in packages:
        spec = importlib.util.find_spec(name)
        ours = Path(__file__).resolve().parents[1] / name / "__init__.py"
        if spec and spec.origin and Path(spec.origin).resolve() != ours:
            raise UserError(
                f"{spec.origin} hides versebase's own package `{name}`: rename it, or work in "
                "another folder."
            )
