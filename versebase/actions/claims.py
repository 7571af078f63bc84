"""The names that the ETL and dbt will write to, so that a whole run can be refused at its start."""

from collections.abc import Iterator

import yaml

from etl.store.publish import claimed_tables
from lyricsdb import settings
from lyricsdb.connection import Connection
from lyricsdb.ownership import refuse_others


def dbt_relations() -> Iterator[str]:
    """Read from the project's files, because dbt takes seconds to start."""
    project = settings.bundled("dbt_project")
    yield from (f"staging.{file.stem}" for file in project.glob("seeds/*.csv"))
    for schema in ("staging", "marts"):
        folder = project / "models" / schema
        yield from (f"{schema}.{file.stem}" for file in folder.rglob("*.sql"))
        for file in folder.rglob("*.yml"):
            for model in yaml.safe_load(file.read_bytes()).get("models", ()):
                for index in model.get("config", {}).get("indexes", ()):
                    yield f"{schema}.{model['name']}_{'_'.join(index['columns'])}_idx"


def refuse_taken_names(connection: Connection) -> None:
    refuse_others(connection, [*claimed_tables(), *dbt_relations()])
