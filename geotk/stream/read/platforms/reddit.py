"""The comments and submissions of Reddit's dumps."""

from geotk.records import Dropped, Record
from geotk.stream.read.platforms.posts import as_post, unescape, utc_time

MARKS = frozenset({"created_utc"})

_GONE = ("[deleted]", "[removed]", "[deleted by user]", "", None)


def posts(record: Record) -> list[Record | Dropped] | None:
    if "created_utc" not in record or "text" in record:
        return None
    parts = [record[key] for key in ("title", "selftext", "body") if key in record]
    if not parts or record.keys().isdisjoint(("subreddit", "selftext", "body")):
        return None
    text = "\n\n".join(part for part in parts if part not in _GONE)
    if not text:
        return [Dropped("deleted Reddit post")]
    author = record.get("author")
    user = None if author in _GONE else author  # All who left share one name.
    return [as_post(record, unescape(text), user=user, created_at=utc_time(record["created_utc"]))]
