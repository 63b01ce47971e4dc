"""Mastodon's statuses, and the `outbox.json` of an account's archive."""

from geotk.records import Dropped, Record
from geotk.stream.read.platforms.posts import as_post, retweet

MARKS = frozenset({"account", "orderedItems", "object"})

_PUBLIC = ("https://www.w3.org/ns/activitystreams#Public", "as:Public", "Public")
_PRIVATE = Dropped("private Mastodon post")


def is_archive(record: Record) -> bool:
    return isinstance(record.get("orderedItems"), list) and "text" not in record


def posts(record: Record) -> list[Record | Dropped] | None:
    if record.get("user") is not None:
        return None
    if isinstance(record.get("account"), dict) and "acct" in record["account"]:
        return [_status(record)] if "content" in record else None
    if is_archive(record):
        return [*map(_activity, record["orderedItems"])]
    if "object" in record and record.get("type") in ("Create", "Announce"):
        return [_activity(record)]
    return None


def _status(status: Record) -> Record | Dropped:
    from geotk.stream.read.markup import plain_text

    if status.get("visibility") in ("private", "direct"):
        return _PRIVATE
    account, original = status["account"], status.get("reblog") or status
    text = plain_text(original["content"])
    return as_post(
        status,
        text if original is status else retweet(original["account"]["acct"], text),
        user=str(account.get("id") or account["acct"]),
        handle=account["acct"],
        lang=original.get("language"),
    )


def _activity(activity: Record | str) -> Record | Dropped:
    from geotk.stream.read.markup import plain_text

    if isinstance(activity, str) or activity["type"] != "Create":
        return Dropped("Mastodon boost or like")  # An archive has only its address.
    note = activity["object"]
    audiences = [part[key] for part in (activity, note) for key in ("to", "cc") if key in part]
    if audiences and not any(public in audience for audience in audiences for public in _PUBLIC):
        return _PRIVATE
    return as_post(
        activity,
        plain_text(note["content"]),
        id=note.get("id"),
        user=note.get("attributedTo") or activity.get("actor"),
        created_at=note.get("published"),
        lang=next(iter(note.get("contentMap") or ()), None),
    )
