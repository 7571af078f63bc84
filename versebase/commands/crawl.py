"""`versebase crawl`."""

from pathlib import Path

import click

from lyricsdb.process.command import chosen_database


def _by_source(_: click.Context, __: click.Parameter, pairs: tuple[str, ...]) -> dict[str, str]:
    urls = {}
    for pair in pairs:
        name, _equals, url = pair.partition("=")
        if not url or "://" in name:
            raise click.BadParameter("write NAME=URL, as in lrclib=http://localhost:3300.")
        urls[name.strip().lower()] = url.strip()
    return urls


@click.command("crawl")
@click.option(
    "--source",
    "sources",
    metavar="NAME",
    multiple=True,
    help="Ask this source; repeat for more. Default: lrclib and musicbrainz. hot100 loads the "
    "Billboard archive. Some sites forbid crawling: read --list first.",
)
@click.option(
    "--base-url",
    "base_urls",
    metavar="NAME=URL",
    multiple=True,
    callback=_by_source,
    help="Point a source at a mirror. Then only sources so named run.",
)
@click.option("--retry-missing", is_flag=True, help="Ask again for songs that were not found.")
@click.option("--only-missing", is_flag=True, help="Skip songs that have what the source gives.")
@click.option(
    "--sites",
    "sites_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A TOML file of your own HTML sites. Default: sites.toml in VERSEBASE_HOME.",
)
@click.option(
    "--timeout",
    type=click.FloatRange(0.1, 3600),
    metavar="SECONDS",
    help="How long to wait for a response. Default: 20.",
)
@click.option("--list", "listing", is_flag=True, help="List the sources and their stance.")
@click.option("--check", is_flag=True, help="Try each source on one known song; store nothing.")
@click.option("--reparse", is_flag=True, help="Read the stored responses again, with no network.")
def command(
    sources: tuple[str, ...],
    base_urls: dict[str, str],
    retry_missing: bool,
    only_missing: bool,
    sites_file: Path | None,
    timeout: float | None,
    listing: bool,
    check: bool,
    reparse: bool,
) -> int:
    """Look up lyrics, years and genres for the songs that lack an answer.

    Stop it at any time: the same command goes on where it stopped.
    """
    from versebase.actions import crawling

    if listing + check + reparse > 1:
        raise click.UsageError("Choose one of --list, --check and --reparse.")
    names = [name.strip().lower() for name in sources]
    if listing:
        crawling.print_sources(sites_file)
    elif reparse:
        crawling.reparse_responses(chosen_database(), names or list(base_urls), sites_file)
    elif check:
        works = crawling.check_sources(names, base_urls, sites_file=sites_file, timeout=timeout)
        return 0 if works else 1
    else:
        summaries = crawling.crawl(
            chosen_database(),
            names,
            base_urls,
            retry_missing=retry_missing,
            only_missing=only_missing,
            sites_file=sites_file,
            timeout=timeout,
        )
        return int(any(summary.stopped for summary in summaries))
    return 0
