"""Experiments and their data, with the versions that are installed here."""

from etl.registry import installed_versions
from ml.api.training import run_experiment
from ml.data.loading import open_marts


def train(connection, options, workers=None):
    return run_experiment(connection, options, installed_versions(), workers)


def load(loading, connection, options):
    """What `loading` makes of the marts, and what it left out."""
    with open_marts(connection, options, installed_versions()) as loader:
        return loading(loader), loader.skips
