import json
from compression import zstd
from pathlib import Path

import pytest
from commands import jsonl, sh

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


def test_the_fields_that_x_renamed(read):
    repost = {"id": "1", "author_id": "7", "text": "RT @bo: cu…"}
    page = {
        "data": [repost | {"referenced_posts": [{"type": "retweeted", "id": "2"}]}],
        "includes": {"posts": [{"id": "2", "text": "cut", "note_post": {"text": "whole"}}]},
    }
    bare = {"id": "3", "author_id": "8", "text": "a &amp; b", "edit_history_post_ids": ["3"]}
    found = read("a.jsonl", jsonl([page, bare]))
    assert (found["text"], found["user"]) == (["RT @bo: whole", "a & b"], ["7", "8"])


def test_bluesky_replies_and_both_jetstreams(read):
    post = {"text": "hi", "createdAt": "2026-05-01T10:00:00Z"}
    uri = "at://did:plc:a/app.bsky.feed.post/k"
    view = {"uri": uri, "author": {"did": "did:plc:a", "handle": "a.example"}, "record": post}
    commit = {"operation": "create", "collection": "app.bsky.feed.post", "rkey": "k"}
    repost = {"post": view, "reason": {"by": {"did": "did:plc:other"}}}

    def v1(**commit):
        return {"did": "did:plc:a", "kind": "commit", "commit": commit}

    def v2(kind, **payload):
        kind = f"network.bsky.jetstream.subscribeEvents#{kind}"
        return {"$type": "message", "payload": {"$type": kind, "did": "did:plc:a", **payload}}

    like = commit | {"collection": "app.bsky.feed.like", "record": {"subject": {}}}
    lines = [
        *(view, {"posts": [view], "cursor": "1"}, {"feed": [repost]}, repost),
        *(v1(**commit, record=post), v2("commit", **commit, record=post)),
        *(v1(**like), v2("commit", **like), v1(**commit | {"operation": "delete"})),
        v1(**commit | {"operation": "update"}, record=post),
        *({"did": "did:plc:a", "kind": "identity"}, v2("sync"), {"$type": "error"}),
    ]
    found = read("a.jsonl", jsonl(lines))
    fields = zip(found["id"], found["user"], found["text"], found["created_at"], strict=True)
    assert list(fields) == [(uri, "did:plc:a", "hi", post["createdAt"])] * 6
    assert found.dropped == {"Bluesky event that is no new post": 7}
    assert read("again.jsonl", jsonl(found.records)).records == found.records


def test_mastodon_statuses(read):
    content = "<p>In <a>#<span>Lviv</span></a> &amp; Kyiv<br>now</p><p><span>https://</span><span>a.example</span></p>"
    status = {"id": "1", "content": content, "language": None, "account": {"id": "9", "acct": "a"}}
    boost = status | {
        "content": "",
        "reblog": status | {"content": "<p>hola</p>", "language": "es"},
    }
    found = read("a.json", json.dumps([status, boost, status | {"visibility": "direct"}]))
    assert found["text"] == ["In #Lviv & Kyiv\nnow\n\nhttps://a.example", "RT @a: hola"]
    assert (found["user"], found["lang"]) == (["9", "9"], [None, "es"])
    assert found.dropped == {"private Mastodon post": 1}
    assert read("again.jsonl", jsonl(found.records)).records == found.records


@pytest.mark.parametrize("indent", [None, 2])
def test_a_mastodon_archive(read, indent):
    note = {"id": "n", "attributedTo": "u", "published": "2026-05-01", "content": "<p>hola</p>"}
    public = {"type": "Create", "cc": ["https://www.w3.org/ns/activitystreams#Public"]}
    items = [
        public | {"object": note | {"contentMap": {"es": "<p>hola</p>"}}},
        {"type": "Create", "to": ["https://m.example/users/b"], "object": note},
        {"type": "Announce", "object": "https://m.example/1"},
    ]
    found = read("outbox.json", json.dumps({"orderedItems": items}, indent=indent))
    fields = [found[name] for name in ("id", "user", "text", "lang", "created_at")]
    assert fields == [["n"], ["u"], ["hola"], ["es"], ["2026-05-01"]]
    assert found.dropped == {"private Mastodon post": 1, "Mastodon boost or like": 1}


MESSAGE = {"id": 7, "type": "message", "date_unixtime": "1700000000", "from_id": "user1"}
HERE = {"text": "", "location_information": {"latitude": 49.8, "longitude": 24.0}}
MESSAGES = [
    MESSAGE | {"text": ["Rain in ", {"type": "bold", "text": "Lviv"}, " [{"]},
    {"id": 8, "type": "service", "action": "pin_message"},
    MESSAGE | HERE,
    MESSAGE | HERE | {"forwarded_from": "News"},
]
CHAT = {"name": "News", "type": "public_channel", "id": 1, "messages": MESSAGES}


@pytest.mark.parametrize("layout", [{}, {"indent": 1}, {"indent": 1, "sort_keys": True}])
def test_telegram_exports_of_a_chat_and_of_an_account(read, layout):
    found = read("result.json", json.dumps(CHAT, **layout))
    assert found["text"] == ["Rain in Lviv [{", "", ""] and found["lat"] == [None, 49.8, None]
    assert [found[name][0] for name in ("id", "user", "created_at")] == [
        "1/7",
        "user1",
        "2023-11-14T22:13:20Z",
    ]
    assert found.dropped == {"Telegram service message": 1}
    assert read("again.jsonl", jsonl(found.records)).records == found.records
    account = {
        "contacts": {"list": [{"first_name": "Secret", "phone_number": "1"}]},
        "chats": {"about": "", "list": [CHAT, CHAT | {"id": 2, "messages": []}]},
        "left_chats": {"list": [CHAT | {"id": 3}]},
    }
    found = read("result.json", json.dumps(account, **layout))
    assert found["id"] == ["1/7"] * 3 + ["3/7"] * 3 and "Secret" not in str(found.records)


def test_a_telegram_export_may_be_larger_than_a_record(read):
    chat = CHAT | {"messages": [MESSAGE | {"text": "a" * 2**20}] * 70}
    assert len(read("result.json", json.dumps(chat))["text"]) == 70


def test_a_record_s_own_list_of_messages_is_no_export(read):
    records = [{"id": 1, "type": "chat", "messages": [{"a": 1}], "text": "mine"}]
    assert read("a.json", json.dumps(records)).records == records
    assert read("a.jsonl", jsonl(records)).records == records


def test_a_reddit_dump_with_a_long_window_and_no_suffix(read):
    post = {"id": "a", "author": "ann", "subreddit": "x", "created_utc": 1700000000}
    lines = [
        post | {"body": "Snow &amp; ice", "created_utc": "1700000000"},
        post | {"title": "Oslo", "selftext": "Snow"},
        post | {"title": "Oslo", "selftext": "[removed]", "author": "[deleted]"},
        post | {"body": "[deleted]"},
    ]
    Path("dumps").mkdir()
    with zstd.open(
        "dumps/RC_2023-11.zst", "w", options={zstd.CompressionParameter.window_log: 31}
    ) as file:
        file.write(jsonl(lines).encode())
    found = read("dumps")
    assert found["text"] == ["Snow & ice", "Oslo\n\nSnow", "Oslo"]
    assert found["user"] == ["ann", "ann", None] and found.dropped == {"deleted Reddit post": 1}
    assert found["created_at"] == ["2023-11-14T22:13:20Z"] * 3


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
