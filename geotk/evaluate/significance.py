"""Whether two runs over the same users really differ."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from geotk.errors import GeotkError
from geotk.evaluate.settings import Scoring, signature
from geotk.evaluate.users import Located, Results
from geotk.gazetteer.distance import NEAR_KM
from geotk.records import Record


def compare(
    users: Sequence[Located], others: Sequence[Located], scoring: Scoring
) -> Iterator[Record]:
    from scipy import stats

    by_name = {(other.user, other.lang): other for other in others}
    paired = [
        (user, by_name[user.user, user.lang]) for user in users if (user.user, user.lang) in by_name
    ]
    if not paired:
        return
    if moved := next((one for one, other in paired if one.home.id != other.home.id), None):
        raise GeotkError(f"the two runs give user {moved.user} different home cities")
    this, that = (Results.of(side) for side in zip(*paired, strict=True))

    def mcnemar(one: NDArray[np.bool_], other: NDArray[np.bool_]) -> float:
        wins, disputes = int(np.sum(one & ~other)), int(np.sum(one != other))
        return float(stats.binomtest(wins, disputes).pvalue) if disputes else 1.0

    tests = {
        "acc": ("mcnemar", mcnemar(this.gold == this.found, that.gold == that.found)),
        "acc_161": ("mcnemar", mcnemar(this.km <= NEAR_KM, that.km <= NEAR_KM)),
        "median_km": (
            "wilcoxon",
            stats.wilcoxon(this.km, that.km).pvalue if any(this.km != that.km) else 1,
        ),
    }
    for measure, (test, p_value) in tests.items():
        value, other = this.distances()[measure], that.distances()[measure]
        yield {
            "n": len(paired),
            "measure": measure,
            "value": value,
            "other": other,
            "difference": value - other,
            "test": test,
            "p_value": float(p_value),
            "signature": signature(task="users", to=scoring.to, test=test),
        }
