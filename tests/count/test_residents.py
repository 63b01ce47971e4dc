import numpy as np
import pytest
from commands import sh

COUNTRIES = ["US", "BR", "JP"]
PRIOR = np.array([0.7, 0.2, 0.1])


def prediction(probabilities):
    rows = [
        [code, code, None, code, 0.0, 0.0, float(probability), prior]
        for code, probability, prior in zip(COUNTRIES, probabilities, PRIOR, strict=True)
        if probability >= 0.004
    ]
    return {"predicted": None, "chances": {"country": rows}}


def group(sizes):
    """Users who each give one sign of their home, which is right six times in ten."""
    rng, sign_given_home = np.random.default_rng(1), 0.2 + 0.4 * np.eye(3)
    signs = [rng.choice(3, size, p=sign_given_home[home]) for home, size in enumerate(sizes)]
    joint = PRIOR * sign_given_home[:, np.concatenate(signs)].T
    return list(map(prediction, joint / joint.sum(axis=1, keepdims=True)))


@pytest.mark.parametrize("sizes", [(200, 400, 1400), (3000, 3000, 9000)])
def test_the_sums_are_corrected_towards_the_group_s_own_mix(sizes):
    users = group(sizes)
    lines = {line["country"]: line for line in sh("geotk count", users).records}
    summed = sum(user["chances"]["country"][0][-2] for user in users)
    assert abs(lines["US"]["users"] - sizes[0]) < abs(summed - sizes[0]) / 2
    assert sum(line["users"] for line in lines.values()) == pytest.approx(sum(sizes))
    for code, size in zip(COUNTRIES, sizes, strict=True):
        assert lines[code]["low"] <= size <= lines[code]["high"]


def test_a_group_like_the_training_users_keeps_its_sums():
    users = group((1400, 400, 200))
    summed = sum(user["chances"]["country"][0][-2] for user in users)
    first = sh("geotk count", users).records[0]
    assert first["users"] == pytest.approx(summed, abs=0.1)
    assert 1200 < first["low"] <= 1400 <= first["high"] < 1600


def test_certain_users_are_counted_exactly_and_those_with_no_evidence_apart():
    users = [prediction([0, 1, 0])] * 5 + [{"predicted": None, "chances": None}] * 7
    lines = sh("geotk count", users).records
    shown = [[line[n] for n in ("country", "users", "low", "high", "note")] for line in lines]
    assert shown == [["BR", 5, 5, 5, None], [None, 7, 7, 7, "no evidence"]]


def test_a_country_with_no_regions_says_so():
    chances = {"region": [["TC", "Turks and Caicos", None, "TC", 21.8, -72.3, 1.0, 0.01]]}
    (line,) = sh("geotk count --by region", [{"predicted": None, "chances": chances}]).records
    assert (line["region"], line["country"], line["note"]) == (None, "TC", "no region")


@pytest.mark.parametrize("chances", [None, {"country": []}])
def test_a_group_with_no_listed_area_is_one_line(chances):
    (line,) = sh("geotk count", [{"predicted": None, "chances": chances}] * 3).records
    assert (line["users"], line["note"]) == (3, "elsewhere" if chances else "no evidence")


@pytest.mark.parametrize("by", ["country", "region", "city"])
def test_predictions_are_counted_at_each_level(example, by):
    predicted = sh(f"geotk predict --model {example}/blend.geotk {example}/users.jsonl").records
    lines = sh(f"geotk count --by {by}", predicted).records
    assert sum(line["users"] for line in lines) == pytest.approx(len(predicted))
    assert lines[0][by] and all(line["low"] <= line["users"] <= line["high"] for line in lines)
