from pathlib import Path

import pytest
from commands import sh

AUTHOR = {"id": 7, "id_str": "7", "screen_name": "Sample", "location": "Lyon"}
TWEET = {"id": 2**62, "id_str": str(2**62), "user": AUTHOR, "text": "short…", "lang": "en"}


def box(kind, west, south, east, north):
    corners = [[west, south], [west, north], [east, north], [east, south]]
    return {"place": {"place_type": kind, "bounding_box": {"coordinates": [corners]}}}


def test_v1_tweets_become_posts():
    tweets = [
        TWEET
        | {
            "extended_tweet": {"full_text": "a &amp;lt; b &copy=1"},
            "geo": {"coordinates": [45.7, 4.8]},
        },
        TWEET | {"coordinates": {"coordinates": [4.8, 45.7]}},
        TWEET | box("city", 4.7, 45.6, 4.9, 45.8),
        TWEET | box("admin", 4.7, 45.6, 4.9, 45.8),
        TWEET | box("city", -5, 42, 8, 51),
        TWEET
        | box("city", 4.7, 45.6, 4.9, 45.8)
        | {"retweeted_status": TWEET | {"full_text": "whole"}},
        {"delete": {"status": {"id": 1}}},
        {"limit": {"track": 5}},
    ]
    done = sh("geotk split-lang", tweets)
    posts = done.records
    assert [(post.get("lat"), post.get("lon")) for post in posts] == [(45.7, 4.8)] * 3 + [
        (None, None)
    ] * 3
    assert (posts[0]["text"], posts[5]["text"]) == ("a &lt; b &copy=1", "RT @Sample: whole")
    assert [posts[0][name] for name in ("id", "user", "handle", "location")] == [
        str(2**62),
        "7",
        "Sample",
        "Lyon",
    ]
    assert "8 in, 6 out, 2 dropped (Twitter notice: 2)" in done.err
    assert sh("geotk split-lang", posts).records == posts


def test_v2_pages_are_joined_and_a_broken_one_is_rejected():
    page = {
        "data": {
            "id": "1",
            "author_id": "7",
            "text": "cut",
            "note_tweet": {"text": "long"},
            "geo": {"place_id": "p"},
        },
        "includes": {
            "users": [{"id": "7", "username": "Sample"}],
            "places": [{"id": "p", "place_type": "city", "geo": {"bbox": [4.7, 45.6, 4.9, 45.8]}}],
        },
    }
    done = sh(
        "geotk split-lang", [page, {"errors": [{}]}, page | {"includes": {"users": 5}}], status=3
    )
    (post,) = done.records
    assert [post[name] for name in ("user", "handle", "text", "lat", "lon")] == [
        "7",
        "Sample",
        "long",
        45.7,
        4.8,
    ]


def test_bluesky_posts():
    posts = [
        {
            "uri": "at://1",
            "author": {"did": "did:plc:a", "handle": "a.example"},
            "record": {"text": "hi"},
        },
        {"did": "did:plc:b", "commit": {"record": {"text": "there"}}},
    ]
    assert [(p["user"], p["text"]) for p in sh("geotk split-lang", posts).records] == [
        ("did:plc:a", "hi"),
        ("did:plc:b", "there"),
    ]


def test_geotext_in_both_layouts():
    Path("posts.tsv").write_bytes(
        b'U1\t2010\t\xdcT\t40.75\t-73.99\tcaf\xe9\nU1\t2010\t\xdcT\t40.75\t-73.99\t"two\n'
    )
    Path("users.tsv").write_bytes(b'U1\t40.75\t-73.99\tcaf\xe9 ||| "two\n')
    by_post, by_user = (
        sh(f"geotk home-city --from geotext {name}.tsv").records for name in ("posts", "users")
    )
    assert by_post == by_user and by_post[0]["texts"] == ["café", '"two']


@pytest.mark.parametrize(
    "name",
    ["v1_rest_array.json", "v2_twarc2_pages.jsonl", "v2_twarc2_flat.jsonl", "v2_twarc_csv.csv"],
)
def test_shapes_that_hold_the_same_posts_give_the_same_users(shared, name):
    def users(file):
        found = sh(f"geotk home-city --keep-unresolved {shared}/shapes/{file}").records
        return {
            u["user"]: (u["handle"], u["lang"], u["city"], u["lat"], sorted(u["texts"]))
            for u in found
        }

    expected = users("v1_stream.jsonl")
    assert users(name) == expected and sum(bool(user[2]) for user in expected.values()) == 5
