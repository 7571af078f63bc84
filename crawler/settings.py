"""Scrapy's settings."""

from importlib.metadata import version

BOT_NAME = "versebase"
USER_AGENT = f"{BOT_NAME}/{version('versebase')} (lyrics research; one request at a time)"

SPIDER_LOADER_CLASS = "crawler.sources.SourceLoader"

# crawler.client does these jobs instead. Scrapy's own middleware ignores Retry-After and
# Crawl-delay, takes an unreadable robots.txt for consent, and redirects to any host.
ROBOTSTXT_OBEY = False
RETRY_ENABLED = False
REDIRECT_ENABLED = False
METAREFRESH_ENABLED = False
DOWNLOAD_DELAY = 0

DOWNLOAD_TIMEOUT = 20
DOWNLOAD_MAXSIZE = 5 * 2**20  # also after decompression; the longest real page is a sixth of it
DOWNLOAD_WARNSIZE = 0
DOWNLOAD_VERIFY_CERTIFICATES = True
DOWNLOAD_HANDLERS = {"data": None, "file": None, "ftp": None, "s3": None}

COOKIES_ENABLED = False
TELNETCONSOLE_ENABLED = False
LOG_LEVEL = "INFO"
