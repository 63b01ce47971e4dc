"""Floors a little under the figures in docs/benchmarks.md."""

from commands import sh


def test_trained_models_on_geotext(shared):
    for part in ("train", "dev"):
        sh(f"geotk home-city {shared}/users/geotext-{part}.jsonl.gz -o {part}")
    sh("geotk train --method nb --model nb train && geotk train --model blend train")
    nb, blend, public = (
        sh(f"geotk predict --model {model} dev | geotk evaluate --averaging macro").records[0]
        for model in ("nb", "blend", "$(cp blend public; echo public)")
    )
    assert nb["acc_161"] >= 0.31 and public["acc_161"] >= 0.42
    assert blend["n"] == 948 and blend["acc_161"] >= 0.57 and blend["precision"] >= 0.24
    assert blend["calibration_error"] <= 0.06


def test_no_model_on_profiles(shared):
    users = sh(f"geotk predict {shared}/users/profile-locations.jsonl.gz").records
    right = [u["predicted"]["country"] == u["country"] for u in users if u["predicted"]]
    assert len(right) >= 0.75 * len(users) and sum(right) >= 0.92 * len(right)
