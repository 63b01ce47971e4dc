import numpy as np
import pandas as pd
import pytest
from commands import parse

import geotk

pytestmark = pytest.mark.filterwarnings("error")


def test_a_country_code_is_a_country():
    texts = ["grüezi mitenand", "servus beinand", "hoi zäme"] * 2
    locator = geotk.UserLocator().fit(texts, ["CH", "AT", "LI"] * 2)
    assert [city["country"] for city in locator.locate(texts[:3])] == ["CH", "AT", "LI"]


@pytest.mark.parametrize("missing", [np.nan, pd.NA])
def test_what_pandas_leaves_missing_is_absent(example, missing):
    users = parse((example / "users.jsonl").read_text())
    users[0]["location"], users[1]["handle"] = "Chicago", "ann"
    del users[2]["city"]
    frame = pd.DataFrame(users).astype(object)
    frame = frame.where(frame.notna(), missing)
    locator = geotk.UserLocator("nb").fit(frame)
    assert locator.locate(frame) == geotk.UserLocator("nb").fit(users).locate(users)
    labels = pd.Series([int(user["city"]["id"]) if "city" in user else None for user in users])
    assert locator.fit(frame["texts"], labels).score(frame["texts"], labels) > 0.7
    assert len(locator.predict(pd.Series(["wrigley", missing]))) == 2
