"""The versions that the installed code would stamp on what it computes."""

from etl.clean.cleaner import CLEANER_VERSION
from etl.registry import installed_families


def installed_versions() -> dict[str, str]:
    """`cleaner`, and each family that can run here."""
    families = {entry.family.name: entry.version for entry in installed_families() if entry.version}
    return {"cleaner": CLEANER_VERSION, **families}
