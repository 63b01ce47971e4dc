from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Files, Io, command
from geotk.stream.settings import LIGHT


@command
def predict(
    io: Io,
    model: Annotated[Path, Option(envvar="GEOTK_MODEL", help="A model file from train.")],
    files: Files = None,
    level: Annotated[
        Literal["city", "region", "country"], Option(help="What to predict.")
    ] = "city",
    min_confidence: Annotated[float, Option(min=0, max=1, help="Below this, predict null.")] = 0,
    top: Annotated[int, Option(min=0, metavar="K", help="Add the K best as candidates.")] = 0,
    explain: Annotated[
        bool, Option("--explain", help="Add the evidence for each prediction.")
    ] = False,
    format: layouts.MapFormat = None,
) -> None:
    """Predict where users live, from users or from their posts.

    Reads user, and texts or text; never city, lat or lon. Adds predicted (id, name, region,
    country, lat, lon, confidence), in_training for a user that the model has seen, and on request
    candidates and evidence.

    Example: geotk home-city examples/posts.jsonl | geotk train --model cities.geotk &&
      echo '{"user": "ann", "text": "Rain in Chicago"}' | geotk predict --model cities.geotk
    """
    from geotk.users.model import UserModel
    from geotk.users.prediction import Predictor

    predictor = Predictor(UserModel.load(io.host, model), level, min_confidence, top, explain)
    with io.open(files, layouts.output(format, io, layouts.PREDICTIONS)) as run:
        posts = run.filter_and_hold(predictor.check, predictor.split, LIGHT)
        run.write(predictor.from_posts(posts, run.tally.notes))
