"""`versebase env`"""

import os
import shlex
import shutil
import sysconfig

import click

from lyricsdb import settings
from lyricsdb.process.command import chosen_database, named_database


@click.command()
def command() -> None:
    """Print shell settings. After `eval "$(versebase env)"`, dbt, psql, alembic and scrapy work."""
    from lyricsdb.server.cluster import program
    from versebase.actions.dbt import dbt_environment

    database = chosen_database()
    database.connect(create=True).close()
    variables = {
        **dbt_environment(database),
        "ALEMBIC_CONFIG": str(settings.bundled("alembic") / "alembic.ini"),
        "SCRAPY_SETTINGS_MODULE": "crawler.settings",
        "VERSEBASE_HOME": str(settings.home()),
    }
    if named_database():
        variables["VERSEBASE_DB"] = database.name
    folders = [sysconfig.get_path("scripts"), *os.get_exec_path()]
    if not shutil.which("psql"):
        # Last, because that folder also holds tools, such as openssl, that must hide no other.
        folders.append(str(program("psql").parent))
    variables["PATH"] = os.pathsep.join(dict.fromkeys(folders))
    for name, value in variables.items():
        # As bytes, because the shell must get each path as the file system spells it.
        click.echo(os.fsencode(f"export {name}={shlex.quote(value)}"))
