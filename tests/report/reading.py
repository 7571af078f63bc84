"""Reading a page as its reader would: its text, and the files that it offers."""

import base64
import csv
import io

from parsel import Selector

SCRIPT = "<script>alert(1)</script>"
FORMULA = "=1+1"
DOLLARS = r"$a_b^$ \x & 100%"
FOREIGN = "夜の歌 🎵 \x1b[31m"


def decoded(url):
    return base64.b64decode(url.partition(",")[2]).decode()


def read(path):
    return Selector(path.read_text("utf-8"))


def text_of(page, selector="body"):
    return " ".join(page.css(selector).xpath("normalize-space()").getall())


def embedded_files(page):
    urls = page.css("a[download]::attr(href), img::attr(src)").getall()
    return [decoded(url) for url in urls]


def csv_of(page, caption):
    """The rows of the first table whose caption holds these words."""
    link = page.xpath("//figcaption[contains(., $words)]//a[.='CSV']/@href", words=caption)
    return list(csv.DictReader(io.StringIO(decoded(link.get()))))


def cells_of(printed):
    """The rows of the tables in a terminal's text."""
    rows = (line.strip("│").split("│") for line in printed.splitlines() if line.startswith("│"))
    return [[cell.strip() for cell in row] for row in rows]
