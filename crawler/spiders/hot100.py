"""The open archive of the weekly Billboard Hot 100: one file, which `versebase` then imports."""

import asyncio
from pathlib import Path
from typing import Any

from crawler.answer import Answer, Outcome, WantedSong
from crawler.spiders.base import SourceSpider

_FILE_NAME = "hot-100-current.csv"
_COLUMNS = {"chart_week", "current_week", "title", "performer"}


class Hot100Spider(SourceSpider):
    name = "hot100"
    home = "https://raw.githubusercontent.com/utdata/rwd-billboard-data/main/data-out"
    gives = ("charts",)
    stance = (
        "Every weekly chart since 1958, from the MIT-licensed archive utdata/rwd-billboard-data; "
        "the charts remain Billboard's. It adds all of their songs to the database."
    )
    delay = 1
    obeys_robots = False  # a file published for download
    custom_settings = {"DOWNLOAD_MAXSIZE": 100 * 2**20, "DOWNLOAD_TIMEOUT": 600}  # noqa: RUF012

    def __init__(self, download_folder: str | None = None, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self._path = Path(download_folder or ".") / _FILE_NAME

    async def crawl(self) -> None:
        await self.ask_once()
        if Outcome.FOUND not in self.tally.outcomes:
            self.tally.stopped = self.tally.stopped or self.tally.detail

    async def look_up(self, song: WantedSong) -> Answer:
        page = await self.fetch(self.url(f"/{_FILE_NAME}"))
        header = page.text.partition("\n")[0].strip().replace('"', "") if page else ""
        if page is None or not set(header.split(",")) >= _COLUMNS:
            return Answer(Outcome.LAYOUT_CHANGED, f"no {_FILE_NAME} with the chart's columns")
        if not self.is_check:
            await asyncio.to_thread(self._path.write_text, page.text, "utf-8")
        return Answer(Outcome.FOUND)
