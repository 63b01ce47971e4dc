from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from geotk.cli import layouts
from geotk.cli.options import Files, Io, command
from geotk.stream.settings import LIGHT_CHUNK_CHARS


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
    format: layouts.Format = None,
) -> None:
    """Predict where users live, from users or from their posts.

    Example: geotk predict --model cities.geotk examples/posts.jsonl
    """
    from geotk.users.model import UserModel
    from geotk.users.prediction import Predictor

    predictor = Predictor(UserModel.load(model), level, min_confidence, top, explain)
    with io.open(files, layouts.output(format, io, layouts.draw_predictions)) as run:
        posts = run.filter_and_hold(predictor.check, predictor.split, LIGHT_CHUNK_CHARS)
        run.write(predictor.from_posts(posts, run.tally.notes))
