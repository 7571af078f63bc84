"""The settings that describe a plain HTML site."""

import re
import tomllib
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import quote, urlsplit

from anyascii import anyascii
from cssselect import SelectorError
from parsel.csstranslator import css2xpath
from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    ValidationError,
)

from lyricsdb.errors import UserError

_NAME = re.compile(r"[a-z][a-z0-9_.-]{0,39}")
_PLACEHOLDER = re.compile(r"\{(artist|title|initial)\}")
_LAST_LATIN = "\u024f"
_VIETNAMESE = ("\u1e00", "\u1eff")


def _checked_selector(selector: str) -> str:
    try:
        css2xpath(selector)
    except SelectorError as error:
        raise ValueError(f"not a CSS selector: {error}") from None
    if "::" in selector:
        raise ValueError("select elements, without ::text or ::attr")
    return selector


def _checked_url(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or "{" in parts.netloc:
        raise ValueError("must start with http(s):// and a fixed host")
    if "{title}" not in url or "{artist}" not in url or "{" in _PLACEHOLDER.sub("", url):
        raise ValueError("must hold {artist} and {title}, and may hold {initial}")
    return url


def _checked_page_title(pattern: str) -> str:
    if pattern.count("{artist}") != 1 or pattern.count("{title}") != 1 or "}{" in pattern:
        raise ValueError("must hold {artist} and {title} once each, with text between them")
    return pattern


def _listed(value: Any) -> Any:
    return [value] if isinstance(value, str) else value


Css = Annotated[str, AfterValidator(_checked_selector)]
Texts = Annotated[list[Annotated[str, Field(min_length=1)]], BeforeValidator(_listed)]
PageTitles = Annotated[
    list[Annotated[str, AfterValidator(_checked_page_title)]],
    BeforeValidator(_listed),
    Field(min_length=1),
]


def _is_latin(character: str) -> bool:
    return character <= _LAST_LATIN or _VIETNAMESE[0] <= character <= _VIETNAMESE[1]


class Slug(BaseModel):
    """How a site writes a name in its URLs, beyond lower case and ASCII."""

    model_config = ConfigDict(extra="forbid")

    separator: str = "-"
    replace: dict[str, str] = {}
    keep: str = ""
    punctuation: str = ""  # what the rest of it becomes
    drop_the: bool = False

    def of(self, name: str) -> str:
        """The slug; empty where the site's spelling cannot be guessed."""
        if not all(_is_latin(character) for character in name if character.isalpha()):
            return ""
        name = anyascii(name).lower()
        if not any(character.isalnum() for character in name):
            return ""
        for old, new in self.replace.items():
            name = name.replace(old, new)
        if "-" not in self.keep:
            name = name.replace("-", " ")
        kept = (
            c if c.isalnum() or c.isspace() or c in self.keep else self.punctuation for c in name
        )
        return quote(self.separator.join("".join(kept).split()), safe="&(),!'+")


class Site(BaseModel):
    model_config = ConfigDict(extra="forbid")

    url: Annotated[str, AfterValidator(_checked_url)]
    lyrics: Css
    page_title: PageTitles
    names_in: Css = "title"
    drop: Css | None = None
    slug: Slug = Slug()
    not_found: Texts = []
    no_text: Texts = []
    other_hosts: Texts = []
    delay: float = Field(2, ge=0.1, allow_inf_nan=False)
    stance: str = "A site of your own choosing: read its terms first."

    def path(self, artist: str, title: str) -> str | None:
        """The song's address on the site, after the host; None if a name has no slug."""
        if self.slug.drop_the:
            artist = re.sub(r"(?i)^the\s+", "", artist)
        slugs = {"artist": self.slug.of(artist), "title": self.slug.of(title)}
        if not all(slugs.values()):
            return None
        slugs["initial"] = next(c for c in slugs["artist"] if c.isalnum())
        pattern = urlsplit(self.url)._replace(scheme="", netloc="").geturl()
        return _PLACEHOLDER.sub(lambda match: slugs[match[1]], pattern)


def read_sites(path: Path) -> dict[str, Site]:
    try:
        tables = tomllib.loads(path.read_text("utf-8-sig"))
    except ValueError as error:
        raise UserError(f"{path} is not a TOML file in UTF-8: {error}.") from None
    sites = {}
    for name, table in tables.items():
        if not _NAME.fullmatch(name):
            raise UserError(
                f"{path}: {name!r} cannot name a site. Use lower-case letters and digits."
            )
        try:
            sites[name] = Site.model_validate(table)
        except ValidationError as error:
            first = error.errors()[0]
            setting = ".".join(map(str, (name, *first["loc"])))
            reason = first["msg"].removeprefix("Value error, ")
            raise UserError(f"{path}: {setting}: {reason}.\nSee docs/crawling.md.") from None
    return sites
