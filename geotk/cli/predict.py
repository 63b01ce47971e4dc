from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Files, Io, command
from geotk.stream.settings import LIGHT


@command
def predict(
    io: Io,
    files: Files = None,
    model: Annotated[
        Path | None,
        Option(
            envvar="GEOTK_MODEL", help="A file from train; else profiles and place names decide."
        ),
    ] = None,
    level: Annotated[
        Literal["city", "region", "country"] | None,
        Option(help="What to predict: by default city, or with no model what the evidence allows."),
    ] = None,
    min_confidence: Annotated[float, Option(min=0, max=1, help="Below this, predict null.")] = 0,
    top: Annotated[int, Option(min=0, metavar="K", help="Add the K best as candidates.")] = 0,
    explain: Annotated[
        bool, Option("--explain", help="Add the evidence for each prediction.")
    ] = False,
    format: layouts.MapFormat = None,
) -> None:
    """Predict where users live, from users or from their posts.

    Reads user, texts or text, and location; never city, lat or lon. Adds predicted (id, name,
    region, country, lat, lon, confidence), countries, chances (for count), used, in_training for a
    user that the model has seen, and on request candidates and evidence.

    Example: echo '{"user": "ann", "text": "Rain again", "location": "Leeds, UK"}' | geotk predict
    """
    from geotk.users.model import UserModel
    from geotk.users.model_file import load_model, private_path
    from geotk.users.prediction import Predictor

    if model:
        io.depends_on(private_path(model))
        chosen, level = load_model(io.host, model), level or "city"
    else:
        chosen = UserModel.untrained(io.host)
    predictor = Predictor(chosen, level, min_confidence, top, explain)
    output = layouts.output(format, io, layouts.PREDICTIONS)
    with io.open(files, output, columns=["location"]) as run:
        posts = run.filter_and_hold(predictor.check, predictor.split, LIGHT)
        run.write(predictor.from_posts(posts, run.tally.notes))
