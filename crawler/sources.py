"""Every source by name: the built-in ones, and the user's own sites."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from scrapy import Spider
from scrapy.spiderloader import DummySpiderLoader

from crawler.site import read_sites
from crawler.spiders.base import SourceSpider, checked_base_url
from crawler.spiders.genius import GeniusSpider
from crawler.spiders.hot100 import Hot100Spider
from crawler.spiders.html_site import HtmlSiteSpider
from crawler.spiders.lastfm import LastFmSpider
from crawler.spiders.lrclib import LrclibSpider
from crawler.spiders.lyricsovh import LyricsOvhSpider
from crawler.spiders.musicbrainz import MusicBrainzSpider
from crawler.spiders.reccobeats import ReccoBeatsSpider
from lyricsdb import settings
from lyricsdb.errors import UserError

Source = type[SourceSpider]

_CODED: tuple[Source, ...] = (
    LrclibSpider,
    MusicBrainzSpider,
    GeniusSpider,
    LyricsOvhSpider,
    LastFmSpider,
    ReccoBeatsSpider,
    Hot100Spider,
)


def all_sources(sites_file: Path | None = None) -> dict[str, Source]:
    """A user's site replaces a built-in HTML site of the same name."""
    sources = {source.name: source for source in _CODED}
    sites = read_sites(Path(__file__).with_name("sites.toml"))
    in_home = settings.home() / "sites.toml"
    if sites_file or in_home.exists():
        sites |= read_sites(sites_file or in_home)
    for name, site in sites.items():
        if name in sources:
            raise UserError(f"{name} is a built-in source. Give your site another name.")
        sources[name] = HtmlSiteSpider.for_site(name, site)
    return sources


def choose_sources(
    names: Sequence[str], base_urls: Mapping[str, str], sites_file: Path | None = None
) -> list[Source]:
    sources = all_sources(sites_file)
    for name in (*names, *base_urls):
        if name not in sources:
            raise UserError(f"There is no source {name!r}.\nChoose from {', '.join(sources)}.")
    for url in base_urls.values():
        checked_base_url(url)
    if base_urls and (unmirrored := [name for name in names if name not in base_urls]):
        raise UserError(
            f"With --base-url only the sources that it names run, and {unmirrored[0]} has none.\n"
            "Give that source a --base-url too, or crawl it separately."
        )
    defaults = [name for name, source in sources.items() if source.is_default]
    return [sources[name] for name in dict.fromkeys(names or base_urls or defaults)]


class SourceLoader(DummySpiderLoader):
    """Lets `scrapy crawl NAME` find every source, including those that have no module."""

    def load(self, spider_name: str) -> type[Spider]:
        return all_sources()[spider_name]

    def list(self) -> list[str]:
        return [*all_sources()]
