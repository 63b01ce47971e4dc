import gzip
import json
from pathlib import Path

import pytest
from commands import is_readable, jsonl, sh, start
from xopen import xopen

POSTS = [
    {"user": "ana", "text": 'Café, "churros";\ny más', "lat": 40.42, "lon": -3.7, "lang": "es"},
    {"user": "bob", "text": "second post", "lat": 41.88, "lon": -87.63, "lang": "en"},
]
CLEAN = 'user,text,lat,lon,lang\nana,"Café, ""churros"";\ny más",40.42,-3.7,es\nbob,second post,41.88,-87.63,en\n'
SEMICOLONS = 'user;text;lat;lon;lang\nana;"Café, ""churros"";\ny más";40,42;-3,7;es\nbob;second post;41,88;-87,63;en\n'


def read(arguments, **options):
    records = sh(f"geotk split-lang {arguments}", **options).records
    return [{k: v for k, v in record.items() if k != "lang_confidence"} for record in records]


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        SEMICOLONS,
        "sep=;\n" + SEMICOLONS,
        SEMICOLONS.replace(";", "\t").replace('""\t', '"";'),
        "Posts of May,,,,\n,,,,\n" + CLEAN + ",,,,\n\n",
        CLEAN.replace("user,text,lat,lon,lang", "Username, Content ,LATITUDE,lng,Lang"),
        CLEAN.replace("es\n", "es,,\n").replace("-87.63", "−87.63"),
        CLEAN.replace("bob,", "user,text,lat,lon,lang\nbob,"),
    ],
)
def test_a_table_as_people_save_it_reads_like_a_clean_one(content):
    Path("posts.CSV").write_bytes(content.encode())
    assert read("posts.CSV") == POSTS


@pytest.mark.parametrize(
    "content",
    [
        "\ufeff" + jsonl(POSTS).replace("\n", "\r\n\r\n"),
        jsonl(POSTS).rstrip(),
        json.dumps(POSTS),
        json.dumps(POSTS, indent=2),
        "\n".join(json.dumps(post, indent=1) for post in POSTS),
    ],
)
def test_json_in_any_layout(content):
    Path("posts.json").write_bytes(content.encode())
    assert read("posts.json") == POSTS


def test_a_long_array_is_read_from_stdin_and_a_cut_one_fails():
    array = json.dumps(POSTS * 3000).encode()
    assert read("", stdin=array) == POSTS * 3000
    assert "broken JSON" in sh("geotk split-lang", stdin=array[:-30], status=1).err


def test_another_encoding_is_named_as_the_cause_and_then_read():
    Path("posts.csv").write_bytes(CLEAN.encode("cp1252"))
    assert "--encoding" in sh("geotk split-lang posts.csv", status=3).err
    assert read("posts.csv --encoding cp1252") == POSTS


@pytest.mark.parametrize(("name", "encoding"), [("a.jsonl", "cp1252"), ("a.csv", "utf-16")])
def test_an_encoding_that_a_pipe_shares_garbles_no_later_stage(name, encoding):
    lines = "\n".join(json.dumps(post, ensure_ascii=False) for post in POSTS)
    Path(name).write_bytes((CLEAN if name == "a.csv" else lines).encode(encoding))
    assert read(f"{name} | geotk split-lang", GEOTK_ENCODING=encoding) == POSTS


@pytest.mark.parametrize(
    ("format", "first", "then"),
    [
        ("json", '[{"text": "one"}', ', {"text": "two"}, {"te'),
        ("csv", "text\none\n", 'two\n"thr'),
        ("text --lines", "one\n", "two\nthr"),
    ],
)
def test_a_slow_producer_is_answered_in_any_format(format, first, then):
    with start(f"geotk split-lang --from {format}") as process:
        for sent, text in ((first, "one"), (then, "two")):
            process.stdin.write(sent.encode())
            process.stdin.flush()
            assert is_readable(process.stdout)
            assert json.loads(process.stdout.readline())["text"] == text


def test_a_stray_quote_or_comma_costs_no_other_row():
    Path("a.tsv").write_text('user\ttext\nann\t"Hello she said\nbob\t"Yes" he said\ncy\tfine\n')
    assert [post["text"] for post in read("a.tsv")] == ['"Hello she said', '"Yes" he said', "fine"]
    Path("b.csv").write_text("user,text\nann,one, two\nbob,fine\n")
    done = sh("geotk split-lang b.csv", status=3)
    assert "b.csv:2: 3 cells under a header of 2" in done.err and len(done.records) == 1


def test_fields_are_mapped_by_name_and_path():
    Path("a.csv").write_text("Nr;Body\n1;good morning to you\n")
    assert "--field text=NAME" in sh("geotk split-lang a.csv", status=1).err
    assert read("a.csv --field text=body")[0]["text"] == "good morning to you"
    nested = {"post": {"parts": ["good morning to you"]}}
    assert read("--field text=post.parts.0", records=[nested])[0] == nested | {
        "text": "good morning to you",
        "lang": "en",
    }


def test_a_folder_is_read_in_order_and_skipped_files_are_counted():
    Path("news/b").mkdir(parents=True)
    Path("news/b/two.txt").write_bytes(b"Second\r\ntext")
    Path("news/a.txt.gz").write_bytes(gzip.compress(b"First\n\nthird\n"))
    for name in ("photo.jpg", ".hidden.txt"):
        Path("news", name).write_bytes(b"\xff")
    done = sh("geotk split-lang news")
    assert [(r["id"], r["text"]) for r in done.records] == [
        ("news/a.txt.gz", "First\n\nthird\n"),
        ("news/b/two.txt", "Second\r\ntext"),
    ]
    assert "files skipped: 2" in done.err
    assert [r["text"] for r in read("--lines news")] == ["First", "third", "Second", "text"]


@pytest.mark.parametrize("suffix", ["gz", "bz2", "xz", "zst"])
def test_compression_follows_the_name_and_a_cut_file_fails(suffix):
    sh(f"geotk split-lang -o out.jsonl.{suffix}", POSTS * 8000)
    with xopen(f"out.jsonl.{suffix}", threads=0) as file:
        assert len(file.readlines()) == 16000
    assert read(f"out.jsonl.{suffix}") == POSTS * 8000
    Path(f"cut.jsonl.{suffix}").write_bytes(Path(f"out.jsonl.{suffix}").read_bytes()[:-20])
    assert (
        "cannot be read to its end"
        in sh(f"geotk split-lang cut.jsonl.{suffix} -o new.jsonl", status=1).err
    )
    assert not list(Path().glob("*new*"))


def test_what_python_writes_for_missing_values_is_read():
    line = b'{"text": "a\tb \xe2\x80\xa8 c", "lat": NaN, "lon": 1e999, "lang": "en"}\n'
    assert read("", stdin=line) == [
        {"text": "a\tb \u2028 c", "lat": None, "lon": None, "lang": "en"}
    ]


@pytest.mark.parametrize("depth", [250, 100_000])
def test_deep_nesting_is_refused(depth):
    line = f'{{"text": "a", "x": {"[" * depth}{"]" * depth}}}\n'
    done = sh("geotk split-lang", stdin=(line + jsonl(POSTS)).encode(), status=3)
    assert "limit of 200 levels" in done.err and len(done.records) == 2


def test_an_endless_line_is_refused_in_bounded_memory():
    Path("rest.jsonl").write_text("\n" + jsonl(POSTS))
    script = "(head -c 1500000000 /dev/zero | tr '\\0' a; cat rest.jsonl) | (ulimit -d 1000000; geotk split-lang)"
    done = sh(script, status=3)
    assert "<stdin>:1: longer than the limit of 64 MB" in done.err and len(done.records) == 2
