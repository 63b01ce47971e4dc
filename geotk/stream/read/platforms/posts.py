"""What the platforms' readers share."""

from datetime import UTC, datetime
from typing import Any

from geotk.records import Record


def as_post(record: Record, text: str, **fields: Any) -> Record:
    """The record, with those of a post's fields that the platform gave."""
    given = {name: value for name, value in fields.items() if value not in (None, "")}
    return record | given | {"text": text}


def retweet(handle: Any, text: str) -> str:
    return f"RT @{handle}: {text}" if handle and not text.startswith("RT @") else text


def unescape(text: str) -> str:
    """Platforms escape these three alone; html.unescape would corrupt a URL with &copy=1."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def utc_time(seconds: str | float) -> str:
    return datetime.fromtimestamp(int(float(seconds)), UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
