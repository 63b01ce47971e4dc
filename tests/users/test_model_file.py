import json
import random
import zipfile
from pathlib import Path

import numpy as np
import pytest
from commands import EXAMPLES, ROOT, parse, sh

from geotk.errors import GeotkError
from geotk.users.model_file import load_model
from geotk.users.numbering import hashes
from geotk.users.prediction import Predictor


def users_of(example, part):
    return parse((example / f"{part}.jsonl").read_text())


def cities(records):
    return [record["predicted"]["name"] for record in records]


def unpacked(path):
    with zipfile.ZipFile(path) as archive:
        return b"".join(map(archive.read, archive.namelist()))


@pytest.mark.parametrize("method", ["blend", "nb", "logistic"])
def test_the_public_file_holds_nothing_about_one_person(example, method):
    users = users_of(example, "train")
    for user in users[:4]:
        user["texts"] += ["zzfourusers in tromsø"]
    for user in users[:5]:
        user["texts"] += ["zzfiveusers"]
    polyglot = users[6] | {"texts": ["zzoneuser"]}
    users += [polyglot | {"lang": lang} for lang in ("fi", "sv", "da", "nl", "de")]
    sh(f"geotk train --method {method} --top 100% --model m", users)
    public, private = unpacked("m"), unpacked("m.private")
    for secret in (b"zzfourusers", b"zzoneuser", b'"fi"', hashes([users[0]["user"]]).tobytes()):
        assert secret in private and secret not in public
    assert b"zzfiveusers" in public and b'"tromso"' not in public
    assert Path("m.private").stat().st_mode & 0o777 == 0o600
    sh(f"geotk train --method {method} --top 100% --paper --model m", users)
    assert b"zzfourusers" in unpacked("m")


def test_a_handle_gives_a_home_away_only_with_the_private_file(example):
    asked = [
        {"user": "new", "lang": "en", "texts": [f"@{user['user']}"]}
        for user in users_of(example, "train")
    ]
    assert len(set(cities(sh(f"geotk predict --model {example}/blend.geotk", asked).records))) > 3
    found = sh(f"cp {example}/blend.geotk m; geotk predict --model m", asked).records
    assert len({json.dumps(user["predicted"]) for user in found}) == 1
    test = sh("geotk predict --model m", users_of(example, "test")).records
    assert np.mean([user["predicted"]["id"] == user["city"]["id"] for user in test]) > 0.7


def test_a_private_file_is_never_paired_with_another_model(example):
    command = f"geotk predict --model m {example}/train.jsonl"
    alone = sh(f"cp {example}/nb.geotk m; {command}")
    mixed = sh(f"cp {example}/blend.geotk.private m.private; {command}")
    assert mixed.out == alone.out and "another model" in mixed.err


@pytest.mark.parametrize("name", ["m", "m.private"])
def test_a_file_that_is_no_model_is_not_replaced(example, name):
    Path(name).write_text('{"precious": true}\n')
    done = sh(f"geotk train --force --model m {example}/train.jsonl", status=1)
    assert "not a geotk model" in done.err and Path(name).read_text() == '{"precious": true}\n'


def test_the_file_grows_with_the_data_and_not_with_the_languages(example):
    users, sizes = users_of(example, "users"), []
    for langs in (
        ["en", "es"],
        [
            "af",
            "am",
            "ar",
            "az",
            "be",
            "bg",
            "bn",
            "bs",
            "ca",
            "cs",
            "cy",
            "da",
            "de",
            "el",
            "en",
            "es",
            "et",
            "eu",
            "fa",
            "fi",
        ],
    ):
        spread = [user | {"lang": langs[n % len(langs)]} for n, user in enumerate(users)]
        sh("geotk train --model m --min-users 5", spread)
        sizes.append(Path("m.private").stat().st_size)
    assert sizes[1] < 2 * sizes[0]


def test_a_much_smaller_input_does_not_replace_a_model(example):
    few = users_of(example, "train")[:10]
    assert "--force" in sh(f"cp {example}/nb.geotk m; geotk train --model m", few, status=1).err
    assert Path("m").read_bytes() == (example / "nb.geotk").read_bytes()
    assert sh("geotk train --model m --force", few[:1]).records[0]["users"] == 1


def test_the_model_file_is_reproducible_and_holds_no_names_or_posts(example):
    sh(f"geotk train --model m --min-users 20 --min-city-words 5 {example}/train.jsonl")
    assert Path("m").read_bytes() == (example / "blend.geotk").read_bytes()
    with zipfile.ZipFile("m") as archive:
        content = b"".join(map(archive.read, archive.namelist()))
        assert json.loads(archive.read("model.json"))["format_version"] == 2
    assert b"user0" not in content and b"thinking about" not in content


@pytest.mark.parametrize("name", ["blend-1", "nb-1", "blend-2", "nb-2"])
def test_stored_models_open_whole(name):
    user = {"user": "new", "lang": "es", "texts": ["el subte y unos mates en palermo"]}
    command = f"geotk predict --model {ROOT}/tests/stored/{name}.geotk"
    assert cities(sh(command, [user]).records) == ["Buenos Aires"]
    assert any(u.get("in_training") for u in sh(f"{command} {EXAMPLES}/posts.jsonl").records)


@pytest.mark.parametrize("method", ["blend", "nb"])
def test_a_stripped_model_loses_nothing_until_its_private_file_is_gone(method):
    command = f"geotk predict --model m --top 2 {EXAMPLES}/posts.jsonl"
    before = sh(f"cp {ROOT}/tests/stored/{method}-1.geotk m; {command}").records
    assert sh(f"geotk train --strip --model m; {command}").records == before
    public = sh(f"rm m.private; {command}").records
    assert not any(user.get("in_training") or "mentions" in user["used"] for user in public)


def rewritten(source, change):
    with zipfile.ZipFile(source) as old, zipfile.ZipFile("m", "w") as new:
        for name in old.namelist():
            new.writestr(name, change(name, old.read(name)))


def test_missing_damaged_newer_and_hostile_models_are_refused(example):
    def refusal():
        return sh("geotk predict --model m", status=1).err

    assert "no such model file" in refusal()
    Path("m").write_bytes((example / "nb.geotk").read_bytes()[:-50])
    assert "damaged" in refusal()
    rewritten(
        example / "nb.geotk",
        lambda _, data: data.replace(b'"format_version": 2', b'"format_version": 9'),
    )
    assert "upgrade geotk" in refusal()

    class Hostile:
        def __reduce__(self):
            return open, ("ran", "w")

    np.save("hostile.npy", np.array([Hostile()]), allow_pickle=True)
    rewritten(
        example / "nb.geotk",
        lambda name, data: Path("hostile.npy").read_bytes() if name == "0.npy" else data,
    )
    assert "damaged" in refusal() and not Path("ran").exists()


@pytest.mark.parametrize("method", ["blend", "nb"])
def test_a_mangled_model_is_refused_or_works(host, example, method):
    rng, refused = random.Random(0), 0
    names = zipfile.ZipFile(example / f"{method}.geotk").namelist()
    for _ in range(40):
        target = rng.choice([*names, *["model.json"] * len(names)])

        def mangle(name, data, target=target):
            at = rng.randrange(len(data))
            return (
                data[:at] + bytes([rng.choice(b'019-"x\xff\x7f')]) + data[at + 1 :]
                if name == target
                else data
            )

        rewritten(example / f"{method}.geotk", mangle)
        try:
            model = load_model(host, Path("m"))
        except GeotkError:
            refused += 1
        else:
            found = Predictor(model, explain=True).annotate(users_of(example, "test")[::6])
            assert all(user["predicted"] for user in found)
    assert refused
