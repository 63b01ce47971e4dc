import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Files, Io, Paper, command
from geotk.cli.select_liw import MinCityWords, MinUsers, Top
from geotk.errors import GeotkError, UsageError


@command
def train(
    io: Io,
    model: Annotated[Path, Option(envvar="GEOTK_MODEL", help="The model file to write.")],
    files: Files = None,
    method: Annotated[
        Literal["blend", "nb", "logistic", "majority"] | None,
        Option(help="By default blend, or with --paper, nb."),
    ] = None,
    unlabelled: Annotated[
        list[Path] | None, Option(help="Posts or users that add to blend's mention graph.")
    ] = None,
    mentions: Annotated[bool, Option(help="Whether blend uses the @-mention graph.")] = True,
    balance: Annotated[
        float, Option(min=0, max=1, help="Favour small cities: 0 not at all, 1 fully.")
    ] = 0,
    top: Top = "auto",
    min_users: MinUsers = 50,
    min_city_words: MinCityWords = None,
    force: Annotated[
        bool, Option("--force", help="Replace a model trained on far more users.")
    ] = False,
    format: layouts.Format = None,
    paper: Paper = False,
) -> None:
    """Train a model that locates users.

    Reads users: user, lang, city and texts or liw, and handle and location if they are there.
    Writes the model file, and for each language its lang, method, users, cities and words.

    Example: geotk home-city examples/posts.jsonl | geotk train --model cities.geotk
    """
    from geotk.users.blend.network import Outsiders
    from geotk.users.classifier import Training
    from geotk.users.model import UserModel, refuse_much_smaller
    from geotk.users.user_table import stack
    from geotk.users.words.selection import Selector

    method = method or ("nb" if paper else "blend")
    if unlabelled and (method != "blend" or not mentions):
        raise UsageError("--unlabelled feeds the mention graph, which only --method blend uses")
    if model.is_dir() or not os.access(model.resolve().parent, os.W_OK):
        raise GeotkError(f"{model} cannot be written: is its folder missing or read-only?")
    if model.resolve() in [path.resolve() for path in (*(files or ()), io.options.output) if path]:
        raise UsageError(f"--model {model} is also the input or output")
    settings = Training(
        io.host, method, Selector(top, min_city_words, paper), min_users, balance, mentions
    )
    with io.open(files, layouts.output(format, io)) as run:
        outsiders = Outsiders(
            list(run.partials(Outsiders.check, Outsiders.read, unlabelled)) if unlabelled else []
        )
        data = stack(run.partials(settings.tabulator.check_labelled, settings.tabulator.batch))
        run.tally.dropped += Counter({"user with no city": int((data.labels < 0).sum())})
        if not force and (users := len(set(data.table.users[data.labels >= 0]))):
            refuse_much_smaller(model, users)
        trained = UserModel.train(data, settings, outsiders)
        trained.save(model)
        run.write(trained.summaries())
