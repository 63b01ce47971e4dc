"""The layouts in which platforms give out their posts, each recognised by its keys.

A platform's module has `MARKS`, the keys of which its records have at least one, and `posts`,
which gives None for a record that is not its own or that is a post already.
"""

from geotk.errors import RecordError
from geotk.records import Dropped, Record
from geotk.stream.read.platforms import bluesky, mastodon, reddit, telegram, twitter

_PLATFORMS = (twitter, bluesky, mastodon, telegram, reddit)
_MARKS = frozenset[str]().union(*(platform.MARKS for platform in _PLATFORMS))
_MALFORMED = (AttributeError, LookupError, TypeError, ValueError, OverflowError, OSError)

# Lists that can outgrow memory, each with a test of what precedes it in its export.
LONG_LISTS = {"messages": telegram.is_chat, "orderedItems": mastodon.is_archive}


def may_be_among(records: list[Record], keys: set[str]) -> bool:
    """False if `posts` would leave all the records, which have these keys, as they are."""
    if not keys.isdisjoint(_MARKS):
        return True
    return "user" in keys and dict in {type(record.get("user")) for record in records}


def posts(record: Record) -> list[Record | Dropped]:
    """The posts in a platform's record; any other record is left as it is."""
    if _MARKS.isdisjoint(record) and not isinstance(record.get("user"), dict):
        return [record]
    for platform in _PLATFORMS:
        try:
            found: list[Record | Dropped] | None = platform.posts(record)
        except _MALFORMED as error:
            name = platform.__name__.rpartition(".")[2].title()
            raise RecordError(f"a {name} record with a broken part: {error!r}") from None
        if found is not None:
            return found
    return [record]
