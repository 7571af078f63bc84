"""The labels of an experiment."""

from dataclasses import replace

import pandas as pd

from lyricsdb.connection import Connection
from ml.data.labels import is_quantity
from ml.options import Options

# The target of a whole run. A class or playlist of that name goes by another.
ALL = "all"
RENAMED_ALL = "all (label)"


def load_labels(connection: Connection, options: Options, label: str | None = None) -> pd.DataFrame:
    selection = options.selection
    if label:
        selection = replace(selection, label=label, label_query=None)
    labels = selection.labels(connection)
    if is_quantity(labels):
        return labels
    labels = labels.replace({"label": {ALL: RENAMED_ALL}})
    return labels.sort_values(["song_id", "label"], ignore_index=True)
