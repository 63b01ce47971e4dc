"""Twitter's layouts: v1.1, v2, and the CSVs that twarc makes of them."""

import json
from collections.abc import Sequence
from typing import Any

from geotk.records import Dropped, Record
from geotk.stream.read.platforms.posts import as_post, retweet, unescape

_NOTICES = frozenset(
    {"delete", "limit", "scrub_geo", "disconnect", "warning", "status_withheld", "user_withheld"}
)
_PAGE_KEYS = frozenset({"data", "includes", "meta", "errors", "matching_rules", "__twarc"})
_V2_KEYS = frozenset(
    {"conversation_id", "edit_history_tweet_ids", "edit_history_post_ids", "referenced_tweets"}
    | {"referenced_posts", "note_tweet", "note_post"}
)
_V2_CSV_GEO = ("geo.coordinates.coordinates", "geo.geo.bbox")
_NO_LANGUAGE = frozenset({"und", "zxx", "art", "qam", "qct", "qht", "qme", "qst"})
_WIDE_PLACES = ("country", "admin")
_MAX_BOX_DEGREES = 2  # The boxes of large cities are up to about a degree across.

MARKS = _NOTICES | _PAGE_KEYS | {"author_id", "user_screen_name"}


def posts(record: Record) -> list[Record | Dropped] | None:
    keys, user = record.keys(), record.get("user")
    if keys <= _NOTICES | {"timestamp_ms"}:
        return [Dropped("Twitter notice")]
    if keys <= _PAGE_KEYS:
        return _page(record)
    if isinstance(user, dict) and ("screen_name" in user or "id_str" in user):
        return [_post(record | {"profile": user}, _v1(record))]
    if user is not None:
        return None
    if "user_screen_name" in record:
        return [_post(record, _v1_csv(record))]
    if "author_id" in record and "author.username" in record:
        return [_post(record, _v2_csv(record))]
    if "author_id" in record and (isinstance(record.get("author"), dict) or keys & _V2_KEYS):
        return [_post(record, _v2(record))]
    return None


def _page(page: Record) -> list[Record | Dropped] | None:
    """The tweets of a v2 response, joined as twarc2 flattens them."""
    data = page.get("data") or []
    tweets = data if isinstance(data, list) else [data]
    if not all("author_id" in tweet for tweet in tweets):
        return None
    tweets = [dict(tweet) for tweet in tweets]
    users, places, originals, renamed = (
        {item["id"]: item for item in page.get("includes", {}).get(name, [])}
        for name in ("users", "places", "tweets", "posts")
    )
    originals |= renamed
    for tweet in (*originals.values(), *tweets):
        tweet["author"] = users.get(tweet.get("author_id"), {})
    for tweet in tweets:
        if geo := tweet.get("geo"):
            geo |= places.get(geo.get("place_id"), {})
        for reference in _references(tweet):
            original = originals.get(reference["id"], {})
            reference |= {k: v for k, v in original.items() if not k.startswith("referenced_")}
    return [_post(tweet, _v2(tweet)) for tweet in tweets] or [Dropped("Twitter notice")]


def _post(record: Record, fields: Record) -> Record:
    post = as_post(record, **fields)
    if post.get("lang") in _NO_LANGUAGE:
        del post["lang"]
    return post


def _v1(tweet: Record) -> Record:
    user, place = tweet["user"], tweet.get("place") or {}
    text = _v1_text(tweet)
    if original := tweet.get("retweeted_status"):
        text = retweet(original["user"]["screen_name"], _v1_text(original))
    point = (tweet.get("coordinates") or {}).get("coordinates")
    point = point or (tweet.get("geo") or {}).get("coordinates", [])[::-1]
    corners = ((place.get("bounding_box") or {}).get("coordinates") or [[]])[0]
    return {
        "id": _id(tweet),
        "user": _id(user) or user["screen_name"],
        "text": unescape(text),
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
    author, geo = tweet.get("author"), tweet.get("geo") or {}
    text = _v2_text(tweet)
    point = (geo.get("coordinates") or {}).get("coordinates")
    box = (geo.get("geo") or {}).get("bbox")
    geotag = _geotag(point, box and [box[:2], box[2:]], geo.get("place_type"))
    for reference in _references(tweet):
        if reference["type"] in ("retweeted", "reposted"):
            geotag = {}
            if "text" in reference:
                text = f"{text.partition(': ')[0]}: {_v2_text(reference)}"
    return {
        "user": str(tweet["author_id"]),
        "text": unescape(text),
        "handle": (author or {}).get("username"),
        "location": (author or {}).get("location"),
        **geotag,
    }


def _v2_text(tweet: Record) -> str:
    return str((tweet.get("note_tweet") or tweet.get("note_post") or tweet)["text"])


def _references(tweet: Record) -> list[Record]:
    return tweet.get("referenced_tweets") or tweet.get("referenced_posts") or []


def _v2_csv(row: Record) -> Record:
    point, box = (json.loads(row.get(name) or "null") for name in _V2_CSV_GEO)
    geotag = _geotag(point, box and [box[:2], box[2:]], row.get("geo.place_type"))
    text, retweeted = row["text"].replace("\\n", "\n"), row.get("retweeted_username")
    return {
        "user": row["author_id"],
        "text": unescape(retweet(retweeted, text)),
        "handle": row["author.username"],
        "location": row.get("author.location"),
        **({} if retweeted else geotag),
    }


def _v1_csv(row: Record) -> Record:
    retweeted = row.get("tweet_type") == "retweet" and row.get("retweet_or_quote_screen_name")
    point = [float(part) for part in row.get("coordinates", "").split()]
    return {
        "user": row.get("user_id") or row["user_screen_name"],
        "text": unescape(retweet(retweeted, row["text"])),
        "handle": row["user_screen_name"],
        "location": row.get("user_location"),
        **({} if retweeted else _geotag(point, None, None)),
    }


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
