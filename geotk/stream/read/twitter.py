"""Twitter's layouts, and Bluesky's, turned into posts."""

import json
from collections.abc import Sequence
from typing import Any

from geotk.errors import RecordError
from geotk.records import Dropped, Record

_NOTICES = frozenset(
    {"delete", "limit", "scrub_geo", "disconnect", "warning", "status_withheld", "user_withheld"}
)
_PAGE_KEYS = frozenset({"data", "includes", "meta", "errors", "matching_rules", "__twarc"})
_NO_LANGUAGE = frozenset({"und", "zxx", "art", "qam", "qct", "qht", "qme", "qst"})
_WIDE_PLACES = ("country", "admin")
_MAX_BOX_DEGREES = 2  # The boxes of large cities are up to about a degree across.
_MALFORMED = (AttributeError, KeyError, IndexError, TypeError, ValueError, OverflowError)


def may_be_among(records: list[Record], keys: set[str]) -> bool:
    """False if `unpack` and `as_post` would leave all the records, with these keys, as they are."""
    if not keys.isdisjoint({*_NOTICES, *_PAGE_KEYS, *_MARKS, "timestamp_ms"}):
        return True
    return "user" in keys and dict in {type(record.get("user")) for record in records}


def unpack(record: Record) -> list[Record | Dropped]:
    """The tweets of a v2 response page, joined as twarc2 flattens them; else the record itself."""
    keys = record.keys()
    if keys and keys <= _NOTICES | {"timestamp_ms"}:
        return [Dropped("Twitter notice")]
    if not (keys and keys <= _PAGE_KEYS):
        return [record]
    try:
        data = record.get("data") or []
        tweets = data if isinstance(data, list) else [data]
        if not all("author_id" in tweet for tweet in tweets):
            return [record]
        users, places, originals = (
            {item["id"]: item for item in record.get("includes", {}).get(name, [])}
            for name in ("users", "places", "tweets")
        )
        for tweet in (*originals.values(), *tweets):
            tweet["author"] = users.get(tweet.get("author_id"), {})
        for tweet in tweets:
            if geo := tweet.get("geo"):
                geo |= places.get(geo.get("place_id"), {})
            for reference in tweet.get("referenced_tweets", []):
                original = originals.get(reference["id"], {})
                reference |= {k: v for k, v in original.items() if k != "referenced_tweets"}
    except _MALFORMED as error:
        raise RecordError(f"a Twitter response page with a broken part: {error!r}") from None
    return tweets or [Dropped("Twitter notice")]


def as_post(record: Record) -> Record:
    """The record with a post's fields set from its platform's own, if it is from one."""
    user = record.get("user")
    try:
        if isinstance(user, dict) and ("screen_name" in user or "id_str" in user):
            return _post(record | {"profile": user}, _v1(record))
        if user is None:
            for mark, read in _MARKS.items():
                if mark in record and (fields := read(record)):
                    return _post(record, fields)
    except _MALFORMED as error:
        raise RecordError(f"a post with a broken part: {error!r}") from None
    return record


def _post(record: Record, fields: Record) -> Record:
    post = record | {name: value for name, value in fields.items() if value not in (None, "")}
    if post.get("lang") in _NO_LANGUAGE:
        del post["lang"]
    return post


def _v1(tweet: Record) -> Record:
    user, place = tweet["user"], tweet.get("place") or {}
    text = _v1_text(tweet)
    if original := tweet.get("retweeted_status"):
        text = _retweet(original["user"]["screen_name"], _v1_text(original))
    point = (tweet.get("coordinates") or {}).get("coordinates")
    point = point or (tweet.get("geo") or {}).get("coordinates", [])[::-1]
    corners = ((place.get("bounding_box") or {}).get("coordinates") or [[]])[0]
    return {
        "id": _id(tweet),
        "user": _id(user) or user["screen_name"],
        "text": _unescape(text),
        "handle": user.get("screen_name"),
        "location": user.get("location"),
        **({} if original else _geotag(point, corners, place.get("place_type"))),
    }


def _v1_text(tweet: Record) -> str:
    full = (tweet.get("extended_tweet") or {}).get("full_text") or tweet.get("full_text")
    return str(full or tweet["text"])


def _id(item: Record) -> str | None:
    number = item.get("id_str") or item.get("id")
    return number and str(number["$numberLong"] if isinstance(number, dict) else number)


def _v2(tweet: Record) -> Record:
    if "author.username" in tweet:
        return _v2_csv(tweet)
    author, geo = tweet.get("author"), tweet.get("geo") or {}
    if not isinstance(author, dict) and not {"conversation_id", "edit_history_tweet_ids"} & {
        *tweet
    }:
        return {}
    text = _v2_text(tweet)
    point = (geo.get("coordinates") or {}).get("coordinates")
    box = (geo.get("geo") or {}).get("bbox")
    geotag = _geotag(point, box and [box[:2], box[2:]], geo.get("place_type"))
    for reference in tweet.get("referenced_tweets") or []:
        if reference["type"] == "retweeted":
            geotag = {}
            if "text" in reference:
                text = f"{text.partition(': ')[0]}: {_v2_text(reference)}"
    return {
        "user": str(tweet["author_id"]),
        "text": _unescape(text),
        "handle": (author or {}).get("username"),
        "location": (author or {}).get("location"),
        **geotag,
    }


def _v2_text(tweet: Record) -> str:
    return str((tweet.get("note_tweet") or tweet)["text"])


def _v2_csv(row: Record) -> Record:
    point, box = (json.loads(row.get(name) or "null") for name in _V2_CSV_GEO)
    geotag = _geotag(point, box and [box[:2], box[2:]], row.get("geo.place_type"))
    text, retweeted = row["text"].replace("\\n", "\n"), row.get("retweeted_username")
    return {
        "user": row["author_id"],
        "text": _unescape(_retweet(retweeted, text)),
        "handle": row["author.username"],
        "location": row.get("author.location"),
        **({} if retweeted else geotag),
    }


def _v1_csv(row: Record) -> Record:
    retweeted = row.get("tweet_type") == "retweet" and row.get("retweet_or_quote_screen_name")
    point = [float(part) for part in row.get("coordinates", "").split()]
    return {
        "user": row.get("user_id") or row["user_screen_name"],
        "text": _unescape(_retweet(retweeted, row["text"])),
        "handle": row["user_screen_name"],
        "location": row.get("user_location"),
        **({} if retweeted else _geotag(point, None, None)),
    }


def _bluesky(item: Record) -> Record:
    post = item.get("commit", item)
    post = post.get("record") if isinstance(post, dict) else None
    author = item.get("author", item)
    if not (isinstance(post, dict) and isinstance(author, dict) and "did" in author):
        return {}
    return {
        "id": item.get("uri"),
        "user": author["did"],
        "text": post.get("text"),
        "handle": author.get("handle"),
    }


_V2_CSV_GEO = ("geo.coordinates.coordinates", "geo.geo.bbox")
_MARKS = {"author_id": _v2, "user_screen_name": _v1_csv, "record": _bluesky, "commit": _bluesky}


def _retweet(handle: Any, text: str) -> str:
    return f"RT @{handle}: {text}" if handle and not text.startswith("RT @") else text


def _unescape(text: str) -> str:
    """Twitter escapes these three alone; html.unescape would corrupt a URL with &copy=1."""
    return text.replace("&lt;", "<").replace("&gt;", ">").replace("&amp;", "&")


def _geotag(point: Any, corners: Sequence[Any] | None, place_type: str | None) -> Record:
    """A [lon, lat] point, else the centre of a place's box if that is no larger than a city."""
    if point and (any(point) or not corners):
        return {"lat": point[1], "lon": point[0]}
    if not corners or place_type in _WIDE_PLACES:
        return {}
    lons, lats = zip(*corners, strict=True)
    if max(max(lats) - min(lats), max(lons) - min(lons)) > _MAX_BOX_DEGREES:
        return {}
    return {
        "lat": round((min(lats) + max(lats)) / 2, 6),
        "lon": round((min(lons) + max(lons)) / 2, 6),
    }
