"""Ids that follow from content, and so are the same in every database."""

import xxhash


def hash_id(*parts: str) -> int:
    """A signed 64-bit hash, which fits PostgreSQL's `bigint`."""
    digest = xxhash.xxh3_64_digest("\0".join(parts).encode("utf-8", "surrogatepass"))
    return int.from_bytes(digest, signed=True)


def hex_id(*parts: str) -> str:
    return f"{hash_id(*parts) % 2**64:016x}"
