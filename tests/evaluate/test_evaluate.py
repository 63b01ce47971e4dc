import math
import random
from pathlib import Path

import numpy as np
import pytest
from commands import EXAMPLES, jsonl, parse, sh
from geopy.distance import great_circle
from scipy import stats
from sklearn.metrics import precision_recall_fscore_support

CITIES = [
    {"id": f"c{n}", "name": f"City {n}", "country": "AB"[n % 2] * 2, "lat": 40 + n, "lon": 10}
    for n in range(7)
]


def run(seed, skill, abstain=0.0):
    homes, guesses = random.Random(0), random.Random(seed)
    users = []
    for number in range(200):
        home = homes.choices(CITIES[:6], [9, 5, 3, 2, 1, 1])[0]
        guess = home if guesses.random() < skill else guesses.choice(CITIES[1:])
        predicted = None if guesses.random() < abstain else guess | {"confidence": 0.9}
        users.append(
            {
                "user": number,
                "lang": ("en", "es")[number % 2],
                "city": home,
                "predicted": predicted,
                "lat": 40,
                "lon": 10,
            }
        )
    return users


@pytest.mark.parametrize("abstain", [0, 0.2])
def test_every_averaging_agrees_with_scikit_learn(abstain):
    users = run(1, 0.5, abstain)
    gold, found = (
        [(user[side] or {"id": "none"})["id"] for user in users] for side in ("city", "predicted")
    )
    km = [
        great_circle(*((u[s]["lat"], 10) for s in ("city", "predicted"))).km
        if u["predicted"]
        else 20039
        for u in users
    ]
    lines = sh("geotk evaluate --within 120", users).records
    assert [line["averaging"] for line in lines] == ["micro", "weighted", "macro"]
    for line in lines:
        labels = sorted({*gold, *found} - {"none"})
        expected = precision_recall_fscore_support(
            gold, found, labels=labels, average=line["averaging"], zero_division=0
        )
        assert [line[name] for name in ("precision", "recall", "f1")] == pytest.approx(
            expected[:3], abs=1e-6
        )
        assert (line["median_km"], line["mean_km"]) == pytest.approx(
            (np.median(km), np.mean(km)), abs=0.01
        )
        assert (line["acc_161"], line["acc_120"]) == (
            np.mean(np.array(km) <= 161),
            np.mean(np.array(km) <= 120),
        )
        assert (line["coverage"], line["baseline_acc"]) == (
            pytest.approx(1 - found.count("none") / 200),
            gold.count("c0") / 200,
        )
        assert (
            line["fitted_km"] == pytest.approx(111.2, abs=0.1)
            and "frequencies:test" in line["signature"]
        )


def test_weights_come_from_the_model(example):
    predicted = sh(f"geotk predict --model {example}/majority.geotk {example}/test.jsonl").records
    (line,) = sh(
        f"geotk evaluate --averaging weighted --model {example}/majority.geotk", predicted
    ).records
    gold, found = ([user[side]["id"] for user in predicted] for side in ("city", "predicted"))
    labels, homes = (
        sorted({*gold, *found}),
        [u["city"]["id"] for u in parse((example / "train.jsonl").read_text())],
    )
    precisions = precision_recall_fscore_support(gold, found, labels=labels, zero_division=0)[0]
    assert line["precision"] == pytest.approx(
        np.average(precisions, weights=[homes.count(c) for c in labels]), abs=1e-6
    )
    assert "frequencies:training" in line["signature"]
    commonest = {"en": "Chicago", "es": "Madrid", "pt": "São Paulo"}
    guessed = np.mean([user["city"]["name"] == commonest[user["lang"]] for user in predicted])
    assert line["baseline_acc"] == pytest.approx(guessed, abs=1e-6)


def test_groups_cities_intervals_and_who_is_left_out():
    users = run(1, 0.5)
    extra = [users[0] | {"in_training": True}, users[0] | {"city": None}]
    done = sh("geotk evaluate --by city.country --averaging micro --bootstrap 200", users + extra)
    assert [line["group"] for line in done.records] == ["AA", "BB"] and "2 dropped" in done.err
    line = done.records[0]
    low, high = line["intervals"]["acc"]
    assert high - low == pytest.approx(
        3.92 * math.sqrt(line["acc"] * (1 - line["acc"]) / line["n"]), rel=0.25
    )
    assert sh("geotk evaluate --include-training", users + extra).records[0]["n"] == 201
    rows = sh("geotk evaluate --per-city", users).records
    assert (rows[0]["city"]["id"], sum(row["n"] for row in rows), rows[-1]["precision"]) == (
        "c0",
        200,
        0,
    )
    perfect = run(1, 1)
    assert (
        sh("geotk evaluate", perfect).records[0]["mean_km"]
        == 0
        < sh("geotk evaluate --to user", perfect).records[0]["mean_km"]
    )
    assert sh("geotk evaluate", perfect).records[0]["calibration_error"] == pytest.approx(0.1)
    assert "--include-training" in sh("geotk evaluate", extra, status=1).err


def test_predictions_of_countries_are_scored_as_countries(example):
    command = f"geotk predict --model {example}/majority.geotk --level country {example}/test.jsonl | geotk evaluate"
    line = sh(command).records[0]
    assert line["acc"] == line["acc_country"] > 0.5 and "level:country" in line["signature"]


def test_a_paired_test_between_runs():
    better, worse = run(1, 0.6), run(2, 0.5)
    Path("worse.jsonl").write_text(jsonl(worse[::-1]))
    right = [
        [user["city"]["id"] == user["predicted"]["id"] for user in users]
        for users in (better, worse)
    ]
    wins, losses = (sum(a > b for a, b in zip(*pair, strict=True)) for pair in (right, right[::-1]))
    line = sh("geotk evaluate --against worse.jsonl", better).records[0]
    assert (line["measure"], line["p_value"]) == (
        "acc",
        pytest.approx(stats.binomtest(wins, wins + losses).pvalue, abs=1e-6),
    )


def test_places():
    def place(start, end, lat=None, geonameid=None):
        return {"start": start, "end": end, "lat": lat, "lon": lat and 0, "geonameid": geonameid}

    gold = [place(0, 5, 10, 1), place(6, 9, 10), place(10, 15, 10), place(20, 25), place(30, 35)]
    found = [place(0, 5, 50, 1), place(6, 9, 11), place(10, 15), place(21, 25)]
    records = [
        {"lang": "en", "gold": gold, "places": found},
        {"lang": "es", "gold": [place(0, 1)], "places": None},
    ]
    micro, macro = sh("geotk evaluate --averaging micro,macro", records).records
    assert [micro[name] for name in ("precision", "recall", "f1", "median_km")] == [
        0.75,
        0.5,
        0.6,
        111.2,
    ]
    assert micro["acc_161"] == pytest.approx(2 / 3) and macro["recall"] == 0.3
    assert micro["auc"] == pytest.approx((math.log(112.2) / math.log(20040) + 1) / 3, abs=1e-4)
    assert sh("geotk evaluate --match overlap", records).records[0]["precision"] == 1


def test_alignments():
    record = {"sure": [[0, 0], [1, 1]], "possible": [[2, 1]], "links": [[0, 0], [2, 1], [3, 3]]}
    (line,) = sh("geotk evaluate", [record]).records
    assert [line[name] for name in ("precision", "recall", "aer")] == pytest.approx(
        [2 / 3, 0.5, 0.4]
    )


def test_place_errors_are_traced_to_their_step():
    def record(translation, places, gold=None):
        return {
            "lang": "es",
            "text": "Vivo en Sevilla",
            "translation": translation,
            "places": places,
            "gold": [{"start": 8, "end": 15} | (gold or {})],
        }

    misplaced = {"start": 0, "end": 4, "english": "Seville", "via": "bridge"}
    records = [
        record("I live there", []),
        record("I live in Seville", [misplaced]),
        record("I live with Mr Seville", []),
        record(None, [{"start": 8, "end": 15, "lat": 4, "lon": -76}], {"lat": 37.4, "lon": -6}),
    ]
    lines = sh("geotk evaluate --errors", records).records
    assert [(line["error"], line["cause"]) for line in lines if "total" not in line] == [
        ("miss", "translation"),
        ("miss", "alignment"),
        ("false_alarm", "alignment"),
        ("miss", "recogniser"),
        ("wrong_place", "resolver"),
    ]
    assert sum(line.get("total", 0) for line in lines) == 5


def test_the_study_gives_every_table():
    posts = parse((EXAMPLES / "posts.jsonl").read_text())
    for post in posts:
        number = int(post["user"][4:])
        post["lang"] = (
            "fi" if number == 140 else "en" if number <= 70 else ("es", "es", "pt")[number % 3]
        )
    Path("one.jsonl").write_text(jsonl(posts))
    Path("two.jsonl").write_text(jsonl(posts[100:]))
    options = "--min-users 5 --min-city-words 1 --fraction 0.4 --samples 2"
    lines = sh(f"geotk study one.jsonl two.jsonl {options}").records

    def rows(table, **wanted):
        return [line for line in lines if (wanted | {"table": table}).items() <= line.items()]

    assert {line["table"] for line in lines} == {*"12345678", "figure1", "skipped"}
    assert rows("1", collection="one", lang="en", users=70, posts=700, cities=4, countries=3)
    shares = rows("figure1")[0]["cumulative_share"]
    assert shares == pytest.approx(np.cumsum([26, 18, 14, 12]) / 70, abs=1e-6)
    assert [line["lang"] for line in rows("skipped")] == ["fi", "fi"]
    assert rows("3")[0]["acc"] > 0 and rows("6")[0]["nb_macro"] > rows("6")[0]["majority_macro"]
    accuracies = [line["acc"] for line in rows("4", collection="one")[:3]]
    users = [line["users"] for line in rows("1")[:3]]
    (line,) = rows("5", collection="one", feature="users", measure="acc")
    assert line["r"] == pytest.approx(stats.pearsonr(users, accuracies).statistic, abs=1e-4)
    assert rows("4", collection="one", other="two")[0]["languages"] == 3
