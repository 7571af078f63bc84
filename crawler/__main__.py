"""The process behind `versebase crawl`: several spiders side by side.

It reads its job as one line of JSON, and writes the spiders' tallies as lines of JSON.
"""

import asyncio
import json
import os
import sys
from pathlib import Path
from typing import Any, cast

from scrapy.crawler import AsyncCrawlerProcess, Crawler
from scrapy.settings import Settings

from crawler.sources import choose_sources
from crawler.spiders.base import SourceSpider
from lyricsdb.process.children import exit_with_parent
from lyricsdb.process.command import explain
from lyricsdb.process.terminal import note

_REPORT_SECONDS = 0.2


def _spiders(crawlers: list[Crawler]) -> list[SourceSpider]:
    return [cast(SourceSpider, crawler.spider) for crawler in crawlers if crawler.spider]


def _report(crawlers: list[Crawler]) -> None:
    print(json.dumps({"tallies": [vars(s.tally) for s in _spiders(crawlers)]}), flush=True)


def _keep_reporting(crawlers: list[Crawler]) -> None:
    _report(crawlers)
    asyncio.get_event_loop().call_later(_REPORT_SECONDS, _keep_reporting, crawlers)


def _run(job: dict[str, Any]) -> None:
    sites_file = Path(job["sites_file"]) if job["sites_file"] else None
    sources = choose_sources(job["sources"], job["base_urls"], sites_file)
    for source in sources:
        source.read_token()
        if not source.is_default:
            note(f"{source.name}: {source.stance}")
    settings = Settings()
    settings.setmodule("crawler.settings")
    settings["LOG_ENABLED"] = bool(os.environ.get("VERSEBASE_DEBUG"))
    settings["LOG_LEVEL"] = "DEBUG"
    if job["timeout"]:
        settings["DOWNLOAD_TIMEOUT"] = job["timeout"]
    process = AsyncCrawlerProcess(settings)
    crawlers = [process.create_crawler(source) for source in sources]
    tasks = [
        process.crawl(crawler, base_url=job["base_urls"].get(source.name), **job["arguments"])
        for source, crawler in zip(sources, crawlers, strict=True)
    ]
    _keep_reporting(crawlers)
    process.start(install_signal_handlers=False)
    for task in tasks:
        task.result()
    for spider in _spiders(crawlers):
        if spider.error:
            raise spider.error
    _report(crawlers)


def main() -> None:
    job = json.loads(sys.stdin.readline())
    exit_with_parent(lambda: os.read(sys.stdin.fileno(), 1))
    try:
        _run(job)
    except Exception as error:
        if (message := explain(error, job["arguments"].get("db"))) is None:
            raise
        print(json.dumps({"error": message}), flush=True)


if __name__ == "__main__":
    main()
