from pathlib import Path

import numpy as np
import pytest
from commands import parse, sh

from geotk.gazetteer.distance import distance_km
from geotk.users.homes import grouping

CHICAGO, HOUSTON, OCEAN = (
    {"lat": 41.88, "lon": -87.63},
    {"lat": 29.76, "lon": -95.37},
    {"lat": 30, "lon": -40},
)


def posts(user, *points, lang="en"):
    return [
        {"id": n, "user": user, "text": f"post {lang} {n}", "lang": lang} | point
        for n, point in enumerate(points)
    ]


def test_a_user_record():
    records = posts(7, HOUSTON, CHICAGO, {"lat": "42,06", "lon": "-87.69"}, {})
    (user,) = sh(
        "geotk home-city", [*records, records[0] | {"handle": "Ann", "location": "Chi"}]
    ).records
    city = user.pop("city")
    assert (city["name"], city["region"], city["country"]) == ("Chicago", "Illinois", "US")
    texts = [record["text"] for record in records]
    assert user == {
        "user": "7",
        "lang": "en",
        "lat": 41.97,
        "lon": -87.66,
        "n_posts": 4,
        "n_geotagged": 3,
        "texts": texts,
        "handle": "Ann",
        "location": "Chi",
    }


def test_ties_go_to_the_first_and_the_homeless_are_counted():
    faulty = posts(
        "faulty", {"lat": 0, "lon": 0}, {"lat": -95.4, "lon": 29.8}, {"lat": float("nan"), "lon": 1}
    )
    records = [*posts("tie", HOUSTON, CHICAGO), *posts("sailor", CHICAGO, OCEAN, OCEAN), *faulty]
    done = sh("geotk home-city", records)
    assert [user["city"]["name"] for user in done.records] == ["Houston"]
    for count in (
        "no home city: 1",
        "no geotag: 1",
        "(0, 0): 1",
        "swapped?): 1",
        "NaN coordinates: 1",
    ):
        assert count in done.err
    assert [
        bool(user["city"]) for user in sh("geotk home-city --keep-unresolved", records).records
    ] == [True, False, False]


@pytest.mark.parametrize("text", ["Good morning", "", None])
@pytest.mark.parametrize("mark", ["id", "created_at", "nothing"])
def test_the_same_text_is_not_the_same_post(text, mark):
    home = [{"user": "a", "text": text, mark: f"2024-05-0{n + 1}"} | CHICAGO for n in range(4)]
    away = [{"user": "a", "text": f"trip {n}"} | HOUSTON for n in range(2)]
    (user,) = sh("geotk home-city", away + home).records
    assert (user["city"]["name"], user["n_geotagged"]) == ("Chicago", 6)


@pytest.mark.parametrize("mark", ["id", "created_at"])
def test_a_repeated_post_counts_once(mark):
    copies = [{"user": "a", "text": "hi", mark: "2024-05-01"} | HOUSTON] * 4
    done = sh("geotk home-city", copies + posts("a", CHICAGO, CHICAGO))
    assert done.records[0]["city"]["name"] == "Chicago" and "duplicate posts: 3" in done.err


def test_words_chosen_before_the_split_do_not_reach_the_model(example):
    early, late = (
        sh(f"cat {example}/users.jsonl | {steps} | geotk train --method nb --model {name}")
        for name, steps in (
            ("early", "geotk select-liw --top 10% | geotk holdout --part train"),
            ("late", "geotk holdout --part train"),
        )
    )
    assert early.out == late.out and Path("early").read_bytes() == Path("late").read_bytes()
    bare = {"user": "a", "n_geotagged": 10, "liw": {"snow": 1}}
    assert "holdout before select-liw" in sh("geotk holdout --part test", [bare], status=3).err


def test_an_author_s_posts_are_pooled_to_choose_the_language():
    texts = [
        "ok",
        "lol",
        "hoy hace mucho calor en la ciudad",
        "vamos a cenar con mis amigos",
        "see you",
    ]
    (user,) = sh(
        "geotk home-city", [{"user": "a", "text": text} | CHICAGO for text in texts]
    ).records
    assert user["lang"] == "es"


def test_a_user_with_a_record_for_each_language_stays_in_one_part():
    records = [
        p
        for n in range(30)
        for p in (*posts(n, *[CHICAGO] * 10), *posts(n, HOUSTON, {}, lang="es"))
    ]
    users = sh("geotk home-city --per-language", records).records
    assert [(u["lang"], u["city"]["name"], u["n_posts"]) for u in users[:2]] == [
        ("en", "Chicago", 10),
        ("es", "Houston", 2),
    ]
    assert sh("geotk home-city --paper", records).records[1]["n_posts"] == 1
    train, test = (
        {u["user"] for u in sh(f"geotk holdout --part {part}", users).records}
        for part in ("train", "test")
    )
    assert test and not train & test and len(train | test) == 30


def test_a_prolific_user_is_sampled_the_same_in_any_order():
    records = posts("a", *[CHICAGO] * 50)
    forward, backward = (
        sh("geotk home-city --max-texts 5", order).records[0] for order in (records, records[::-1])
    )
    assert (forward["n_posts"], len(forward["texts"]), forward["texts"]) == (
        50,
        5,
        backward["texts"][::-1],
    )


@pytest.mark.parametrize(
    ("name", "content"),
    [
        (
            "han.txt",
            "winston-salem-nc-us\tAmerica/New_York\t36.1\t-80.24\t229617\nchicago-il-us\tAmerica/Chicago\t41.85\t-87.65\t2695598\n",
        ),
        (
            "cities.csv",
            "Name;Region;Country;Latitude;Longitude\nWinston-Salem;NC;us;36,1;-80,24\nChicago;IL;US;41,85;-87,65\n",
        ),
    ],
)
def test_the_user_s_own_cities(name, content):
    Path(name).write_text(content)
    (user,) = sh(
        f"geotk home-city --cities {name}",
        [*posts("a", {"lat": 36, "lon": -80}), *posts("b", HOUSTON)],
    ).records
    assert user["city"] == {
        "id": "winston-salem-nc-us",
        "name": "Winston-Salem",
        "region": "NC",
        "country": "US",
        "lat": 36.1,
        "lon": -80.24,
    }


@pytest.mark.parametrize(
    ("lat", "lon", "country", "region"),
    [
        (42.315, -83.036, "CA", "Ontario"),
        (32.679, -115.499, "US", "California"),
        (39.93, -75.1, "US", "New Jersey"),
        (46.005, 8.952, "CH", None),
        (47.663, 9.175, "DE", None),
        (49.611, 6.13, "LU", None),
        (56.036, 12.613, "DK", None),
    ],
)
def test_a_home_is_on_the_posts_side_of_a_border(lat, lon, country, region):
    (user,) = sh("geotk home-city", posts("a", {"lat": lat, "lon": lon})).records
    assert user["city"]["country"] == country and region in (None, user["city"]["region"])


def test_remote_places_get_a_town_of_their_own_unless_a_reach_is_given():
    remote = [(-3.35, -64.71), (-23.7, 133.88), (-54.8, -68.3), (-21.2, -159.78)]
    records = [post for lat, lon in remote for post in posts(str(lat), {"lat": lat, "lon": lon})]
    users = sh("geotk home-city", records).records
    assert [user["city"]["country"] for user in users] == ["BR", "AU", "AR", "CK"]
    assert all(
        distance_km(u["lat"], u["lon"], u["city"]["lat"], u["city"]["lon"]) < 200 for u in users
    )
    assert not sh("geotk home-city --reach-km 80", records).records


def test_other_partitions():
    def home(options, lat, lon):
        return sh(
            f"geotk home-city --keep-unresolved {options}", posts("a", {"lat": lat, "lon": lon})
        ).records[0]["city"]

    assert home("", 33.77, -118.19)["name"] == "Los Angeles"
    assert home("--merge-km 0", 33.77, -118.19)["name"] == "Long Beach"
    assert home("--min-population 20000 --merge-km 10", 42.65, 18.09)["name"] == "Dubrovnik"
    cell = home("--partition grid --cell-degrees 2", 41.88, -87.63)
    assert (cell["lat"], cell["lon"], cell["country"]) == (41, -87, "US")
    assert home("", 64.14, -20.4) and not home("--paper", 64.14, -20.4)


def test_grouping_on_disk_gives_what_grouping_in_memory_does(monkeypatch):
    monkeypatch.setattr(grouping, "_SPOOLED_ROWS", 64)
    monkeypatch.setattr(grouping, "_YIELDED_ROWS", 500)
    users = np.random.default_rng(0).zipf(1.3, 6000) % 900
    batches = [{"user": users[rows], "row": rows} for rows in np.arange(6000).reshape(20, -1)]
    blocks = list(grouping.grouped(batches, max_held=700))
    assert (
        np.concatenate([b["row"] for b in blocks]).tolist() == users.argsort(kind="stable").tolist()
    )
    assert len(blocks) > 5 and sum(len(set(b["user"])) for b in blocks) == len(set(users))


def test_holdout_names_its_threshold_and_can_stratify(example):
    done = sh(f"geotk holdout -q --part test --min-posts 11 {example}/users.jsonl")
    assert done.out == "" and "11 geotagged posts; lower --min-posts" in done.err
    users = parse((example / "users.jsonl").read_text())
    drawn = sh("geotk holdout --part test --stratify --fraction 0.5", users).records
    cities = [[user["city"]["id"] for user in group] for group in (users, drawn)]
    assert all(2 * cities[1].count(city) == cities[0].count(city) for city in cities[0])
