"""Listening histories say where their listener was. No IP address is stored."""

import ipaddress
import re

_CANDIDATE = re.compile(
    r"(?<![\w.])\d{1,3}(?:\.\d{1,3}){3}(?!\w|\.\d)"
    r"|(?<![\w:])[0-9a-f]{1,4}(?::[0-9a-f]{0,4}){2,7}(?![\w:.])",
    re.IGNORECASE,
)
_COLUMN = re.compile(r"(?:client|user|remote|listener|source)?ip(?:v[46])?(?:addr\w*)?|remoteaddr")


def is_address_column(key: str) -> bool:
    return _COLUMN.fullmatch(key) is not None


def _masked(match: re.Match[str]) -> str:
    try:
        ipaddress.ip_address(match[0])
    except ValueError:  # a time of day, or a number with its thousands
        return match[0]
    return "[IP address]"


def without_addresses(text: str) -> str:
    return _CANDIDATE.sub(_masked, text)
