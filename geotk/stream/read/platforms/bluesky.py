"""Bluesky's post views, the search and feed replies that hold them, and Jetstream's events."""

from typing import Any

from geotk.records import Dropped, Record
from geotk.stream.read.platforms.posts import as_post

MARKS = frozenset({"did", "record", "post", "posts", "feed", "$type"})

_POST = "app.bsky.feed.post"
_REPLY_KEYS = frozenset({"posts", "feed", "cursor", "hitsTotal"})
_NO_POST = Dropped("Bluesky event that is no new post")


def posts(record: Record) -> list[Record | Dropped] | None:
    if record.get("user") is not None:
        return None
    if _is_view(record):
        return [_from_view(record, record)]
    if _is_view(record.get("post")):
        return [_from_view(record, record["post"])]
    if record.keys() <= _REPLY_KEYS:
        return _reply(record.get("posts", record.get("feed")))
    if "did" in record and isinstance(record.get("commit"), dict):
        return [_from_commit(record, record["did"], record["commit"])]
    if "did" in record and isinstance(record.get("record"), dict):
        return [_from_commit(record, record["did"], record)]
    if "text" in record:
        return None
    if "did" in record and record.get("kind") in ("identity", "account"):
        return [_NO_POST]
    if record.get("$type") in ("message", "error"):  # Jetstream v2.
        event = record.get("payload") or {}
        is_commit = event.get("$type", "").endswith("#commit")
        return [_from_commit(record, event["did"], event) if is_commit else _NO_POST]
    return None


def _is_view(item: Any) -> bool:
    return (
        isinstance(item, dict)
        and isinstance(item.get("record"), dict)
        and isinstance(item.get("author"), dict)
        and "did" in item["author"]
    )


def _reply(items: Any) -> list[Record | Dropped] | None:
    if not isinstance(items, list) or not all(isinstance(item, dict) for item in items):
        return None
    views = [item.get("post", item) for item in items]
    if not all(map(_is_view, views)):
        return None
    return [*map(_from_view, items, views, strict=True)] or [Dropped("empty Bluesky reply")]


def _from_view(item: Record, view: Record) -> Record:
    """A repost in a feed is its author's, not the reposter's."""
    author, post = view["author"], view["record"]
    return as_post(
        item,
        post["text"],
        id=view.get("uri"),
        user=author["did"],
        handle=author.get("handle"),
        created_at=post.get("createdAt"),
    )


def _from_commit(event: Record, did: str, commit: Record) -> Record | Dropped:
    if commit.get("collection", _POST) != _POST or commit.get("operation", "create") != "create":
        return _NO_POST
    post, key = commit["record"], commit.get("rkey")
    uri = f"at://{did}/{_POST}/{key}" if key else event.get("uri")
    return as_post(event, post["text"], id=uri, user=did, created_at=post.get("createdAt"))
