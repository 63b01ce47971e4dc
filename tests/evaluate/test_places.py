from commands import sh


def test_within_sure_places_and_accuracy_against_coverage():
    here, far = {"lat": 10, "lon": 10}, {"lat": 50, "lon": 50}
    answers = [
        here | {"confidence": 0.99},
        far | {"confidence": 0.9},
        here | {"confidence": 0.5},
        {"lat": None, "lon": None, "within": here, "confidence": 1},
    ]
    span = {"start": 0, "end": 1}
    records = [{"gold": [span | here], "places": [span | answer]} for answer in answers]
    (line,) = sh("geotk evaluate", records).records
    wanted = {"acc_161": 0.5, "acc_161_within": 0.75, "sure": 0.5, "sure_wrong": 0.5}
    wanted |= {"acc_161_top50": 0.5, "acc_161_top75": 0.666667, "acc_161_top90": 0.5}
    assert {name: line[name] for name in wanted} == wanted
