from pathlib import Path

import numpy as np
import pytest
from commands import EXAMPLES, jsonl, parse, sh
from scipy import sparse
from scipy.stats import entropy
from sklearn.metrics import mutual_info_score
from sklearn.naive_bayes import MultinomialNB

from geotk.users import matrices
from geotk.users.blend.network import Outsiders
from geotk.users.classifier import Training
from geotk.users.linear import classifiers
from geotk.users.model import UserModel
from geotk.users.user_table import Tabulator, stack
from geotk.users.words.city_words import CityWords
from geotk.users.words.ranking import rank_words
from geotk.users.words.selection import Selector

METHODS = ["blend", "nb", "logistic", "majority"]


def users_of(example, part):
    return parse((example / f"{part}.jsonl").read_text())


def cities(records):
    return [record["predicted"] and record["predicted"]["name"] for record in records]


def test_the_ranking_is_by_information_gain_ratio(host, example):
    data = stack([Tabulator(host).batch(users_of(example, "users"))])
    words = CityWords.of(data)
    ranking = rank_words(words, 1)
    used = data.table.words.counts[:, words.columns[ranking.rows]].toarray().T > 0
    expected = [
        mutual_info_score(data.labels, word) / (entropy(np.bincount(word)) or 1) for word in used
    ]
    assert ranking.ratios == pytest.approx(expected, abs=1e-8) and all(np.diff(ranking.ratios) <= 0)


@pytest.mark.parametrize("classes", [1, 2, 9])
def test_sparse_naive_bayes_is_scikit_learn_s(host, classes):
    rng = np.random.default_rng(0)
    counts, labels = rng.poisson(0.3, (60, 40)), rng.integers(classes, size=60)
    users = [
        {
            "user": number,
            "lang": "en",
            "city": {"id": int(label), "lat": 0, "lon": 0},
            "liw": {f"w{word:02}": int(n) for word, n in enumerate(row) if n},
        }
        for number, (label, row) in enumerate(zip(labels, counts, strict=True))
    ]
    words = CityWords.of(stack([Tabulator(host).batch(users)]))
    expected = MultinomialNB().fit(counts, labels).predict_joint_log_proba(counts)[:, :classes]
    scores = classifiers.fit_naive_bayes(words, np.arange(classes)).scores(sparse.csr_array(counts))
    assert scores == pytest.approx(expected)


@pytest.mark.parametrize("method", ["nb", "logistic", "blend"])
def test_counts_kept_on_disk_give_the_same_model(host, example, monkeypatch, method):
    settings = Training(host, method, Selector(min_city_words=5), min_users=20)
    training, test = users_of(example, "train"), users_of(example, "test")

    def probabilities():
        batches = (
            settings.tabulator.batch(training[i : i + 7]) for i in range(0, len(training), 7)
        )
        data = stack(batches)
        model = UserModel.train(data, settings, Outsiders())
        found = model.score(model.tabulator.table(test)).by_city
        return len(list(data.table.words.blocks())), found

    blocks, expected = probabilities()
    monkeypatch.setattr(matrices, "BLOCK_ENTRIES", 400)
    more_blocks, found = probabilities()
    assert blocks == 1 and more_blocks > 5
    assert found == pytest.approx(expected, abs=0.02)


def test_the_dense_product_is_the_sparse_one():
    rng = np.random.default_rng(0)
    left = sparse.csr_array(rng.poisson(rng.random(200) * 0.5, (30, 200)).astype(float))
    right = sparse.csr_array(rng.poisson(rng.random((200, 1)) ** 4, (200, 50)).astype(np.float32))
    assert matrices.dense_product(left, right) == pytest.approx((left @ right).toarray())


def test_select_liw_adds_words_or_lists_them(example):
    users = users_of(example, "users")
    ranked = sh("geotk select-liw --list --top 20", users).records
    assert [row["lang"] for row in ranked] == ["en"] * 20 + ["es"] * 20 + ["pooled"] * 20
    assert set(ranked[0]) == {"lang", "word", "igr", "users", "city"}
    english = {row["word"] for row in ranked[:20]}
    found = sh("geotk select-liw --top 20", users).records
    assert {word for user in found if user["lang"] == "en" for word in user["liw"]} == english
    assert "coffee" not in english and [user | {"liw": 0} for user in found] == [
        user | {"liw": 0} for user in users
    ]
    (summary, *_) = sh("geotk train --method nb --min-city-words 1 --model m", found).records
    assert (summary["lang"], summary["model"], summary["words"]) == ("en", "en", 20)


@pytest.mark.parametrize("method", METHODS)
def test_prediction_never_reads_the_answer_or_other_users(example, method):
    users, command = (
        users_of(example, "test"),
        f"geotk predict --model {example}/{method}.geotk --top 2 --explain",
    )
    found = sh(command, users).records
    blind = [{k: v for k, v in user.items() if k not in ("city", "lat", "lon")} for user in users]
    again = sh(command, blind[:0:-1]).records[::-1]
    assert [(u["candidates"], u["evidence"]) for u in again] == [
        (u["candidates"], u["evidence"]) for u in found[1:]
    ]
    right = np.mean([user["predicted"]["id"] == user["city"]["id"] for user in found])
    assert right < 0.5 if method == "majority" else right > 0.7
    assert not any("in_training" in user for user in found)


def test_posts_are_grouped_and_training_users_marked(example):
    command = f"geotk predict --model {example}/blend.geotk"
    from_posts = sh(f"{command} {EXAMPLES}/posts.jsonl").records
    assert [u["predicted"] for u in from_posts] == [
        u["predicted"] for u in sh(command, users_of(example, "users")).records
    ]
    assert [u["user"] for u in from_posts if u.get("in_training")] == [
        u["user"] for u in users_of(example, "train")
    ]


@pytest.mark.parametrize("method", ["blend", "nb"])
def test_a_language_with_no_users_gets_the_pooled_model(example, method):
    user = {"user": "new", "lang": "fi", "texts": ["wrigley lakefront pilsen"] * 3}
    assert cities(sh(f"geotk predict --model {example}/{method}.geotk", [user]).records) == [
        "Chicago"
    ]


def test_blend_uses_contacts_place_names_and_profiles(example):
    users = [
        {"texts": ["@user028 hello", "@USER031 @user033 hi"]},
        {"texts": ["back home in melbourne", "melbourne is cold"]},
        {"texts": ["hello"], "location": "Salford, England"},
    ]
    users = [{"user": f"new{n}", "lang": "en"} | user for n, user in enumerate(users)]
    found = sh(f"geotk predict --model {example}/blend.geotk --explain", users).records
    assert cities(found) == ["Houston", "Melbourne", "Manchester"]
    assert "@user028" in [contact["text"] for contact in found[0]["evidence"]["contacts"]]
    assert [user["evidence"]["places"][0]["text"] for user in found[1:]] == [
        "melbourne",
        "Salford, England",
    ]


def test_unlabelled_users_extend_the_graph_but_celebrities_do_not(example):
    links = [
        ("stranger", "middle"),
        ("middle", "user060"),
        ("middle", "user061"),
        ("fan", "star"),
        ("star", "user060"),
    ]
    links += [(f"crowd{n}", "star") for n in range(30)]
    Path("more.jsonl").write_text(jsonl({"user": a, "text": f"@{b}"} for a, b in links))
    summary = sh(f"geotk train --model m --unlabelled more.jsonl {example}/users.jsonl").records[0]
    assert 0 < summary["matched_mentions"] <= summary["mentions"]
    asked = [{"user": name, "lang": "en", "texts": []} for name in ("stranger", "fan", "nobody")]
    stranger, fan, nobody = (u["predicted"] for u in sh("geotk predict --model m", asked).records)
    assert stranger["name"] == "Melbourne" and stranger != fan == nobody
    sh(f"geotk train --model m --no-mentions {example}/users.jsonl")
    friendly = [asked[2], asked[2] | {"texts": ["@user060 @user061"]}]
    alone, with_friends = sh("geotk predict --model m", friendly).records
    assert alone["predicted"] == with_friends["predicted"]


def test_levels_abstention_and_balance(example):
    vague, command = (
        [{"user": "new", "lang": "en", "texts": []}],
        f"geotk predict --model {example}/majority.geotk",
    )
    city, country = (
        sh(f"{command} --level {level}", vague).records[0]["predicted"]
        for level in ("city", "country")
    )
    assert (city["name"], country["id"]) == ("Chicago", "US") and country["confidence"] > city[
        "confidence"
    ] + 0.1
    assert sh(f"{command} --min-confidence 0.9", vague).records[0]["predicted"] is None
    sh(f"geotk train --model m --balance 1 {example}/users.jsonl")
    assert cities(sh("geotk predict --model m", [vague[0] | {"lang": "pt"}]).records) == [
        "São Paulo"
    ]
    small = sh(f"geotk predict --model m --top 8 {example}/test.jsonl").records
    assert any(
        u["candidates"][0]["confidence"] < u["candidates"][1]["confidence"]
        or u["candidates"][1]["confidence"] < u["candidates"][2]["confidence"]
        for u in small
    )


def test_naive_bayes_keeps_the_cities_of_a_small_collection(example):
    def kept(options):
        command = f"geotk train --method nb --model m {options} {example}/users.jsonl"
        return sh(command).records[0]["model_cities"]

    assert kept("") == 4 > kept("--paper")


def test_thresholds_that_leave_no_city_are_named(example):
    done = sh(
        f"geotk train --method nb --model m --min-city-words 5000 {example}/train.jsonl", status=1
    )
    assert "5000 location-indicative words" in done.err and "--min-city-words" in done.err


def test_a_handful_of_users_in_a_city_each_still_gives_a_sensible_model():
    homes = {
        "th": (13.75, 100.5),
        "pt": (-23.55, -46.63),
        "id": (-6.2, 106.85),
        "fr": (48.85, 2.35),
        "ja": (35.7, 139.7),
    }
    posts = [
        {"user": lang, "lang": lang, "text": "ok", "lat": lat, "lon": lon}
        for lang, (lat, lon) in homes.items()
    ]
    sh("geotk home-city | geotk train --model model", posts)
    found = sh(
        "geotk predict --model model", [post | {"user": n} for n, post in enumerate(posts)]
    ).records
    assert [user["predicted"]["country"] for user in found] == ["TH", "BR", "ID", "FR", "JP"]


def test_a_city_with_no_training_user_can_be_the_answer(example):
    places = ["Kyiv, Ukraine", "Denver, CO", "Kenya"]
    users = [{"user": place, "texts": ["good morning"], "location": place} for place in places]
    trained = [u | {"location": u["city"]["name"]} for u in users_of(example, "train")]
    sh("geotk train --model with-profiles", trained)
    for model in (example / "blend.geotk", "with-profiles"):
        kyiv, denver, kenya = sh(f"geotk predict --model {model}", users).records
        assert cities([kyiv, denver]) == ["Kyiv", "Denver"] and kenya["countries"]["KE"] > 0.5
        assert 0.5 < kyiv["predicted"]["confidence"] < 0.99


def test_a_grid_model_answers_with_cells():
    sh(f"geotk home-city --partition grid {EXAMPLES}/posts.jsonl | geotk train --model m")
    (user,) = sh("geotk predict --model m", [{"user": "a", "location": "Kyiv, Ukraine"}]).records
    assert user["predicted"]["id"] == "grid:1:50:30"


def test_the_summary_and_the_signature_say_what_was_used(example):
    test = [user | {"location": "Chicago"} for user in users_of(example, "test")]
    for options, used in (("", True), ("--no-profiles --no-mentions", False)):
        summary = sh(f"geotk train --model m {options} {example}/train.jsonl").records[0]
        assert summary["uses_profiles"] == summary["uses_mentions"] == used
        found = sh("geotk predict --model m", test).records
        word = "yes" if used else "no"
        assert (
            f"profiles:{word}|mentions:{word}"
            in sh("geotk evaluate", found).records[0]["signature"]
        )
    assert len(set(cities(found))) > 3


@pytest.mark.parametrize("method", ["blend", "nb"])
def test_chances_add_up_and_are_null_with_no_evidence(example, method):
    users = [*users_of(example, "test"), {"user": "mute", "texts": []}]
    *found, mute = sh(f"geotk predict --model {example}/{method}.geotk", users).records
    assert mute["chances"] is None and mute["predicted"]
    for user in found:
        assert 0.95 < sum(user["countries"].values()) < 1.001
        assert all(0.9 < sum(row[-2] for row in rows) < 1.001 for rows in user["chances"].values())


@pytest.mark.parametrize("method", ["logistic", "blend"])
def test_study_takes_a_method_and_a_partition(method):
    options = f"--method {method} --partition grid --cell-degrees 90 --min-users 40 --samples 1"
    rows = sh(f"geotk study {EXAMPLES}/posts.jsonl {options}").records
    english = {row["table"]: row for row in rows if row.get("lang") == "en"}
    assert english["1"]["cities"] == 3 and english["6"][f"{method}_micro"] > 0.6
