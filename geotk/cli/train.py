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
    profiles: Annotated[bool, Option(help="Whether blend uses the profile's location.")] = True,
    cities: Annotated[
        Path | None, Option(help="The cities given to home-city, for blend to answer with.")
    ] = None,
    balance: Annotated[
        float, Option(min=0, max=1, help="Favour small cities: 0 not at all, 1 fully.")
    ] = 0,
    top: Top = "auto",
    min_users: MinUsers = 50,
    min_city_words: MinCityWords = None,
    force: Annotated[
        bool, Option("--force", help="Replace a model trained on far more users.")
    ] = False,
    strip: Annotated[
        bool, Option("--strip", help="Train nothing: make an older model file safe to publish.")
    ] = False,
    format: layouts.Format = None,
    paper: Paper = False,
) -> None:
    """Train a model that locates users.

    Reads users: user, lang, city and texts or liw, and handle and location if they are there.
    Writes the model file, which is safe to publish, and MODEL.private, which is not; and for each
    language its lang, method, users, cities and words.

    Example: geotk home-city examples/posts.jsonl | geotk train --model cities.geotk
    """
    from geotk.gazetteer.partition import other_cities
    from geotk.stream.read.place_files import read_cities
    from geotk.users import model_file
    from geotk.users.blend.network import Outsiders
    from geotk.users.classifier import Training
    from geotk.users.model import UserModel
    from geotk.users.user_table import stack
    from geotk.users.words.selection import Selector

    if strip:
        if files:
            raise UsageError("--strip reads no users; name the model with --model")
        model_file.save_model(model_file.load_model(io.host, model), model)
        return
    method = method or ("nb" if paper else "blend")
    if unlabelled and (method != "blend" or not mentions):
        raise UsageError("--unlabelled feeds the mention graph, which only --method blend uses")
    if model.is_dir() or not os.access(model.resolve().parent, os.W_OK):
        raise GeotkError(f"{model} cannot be written: is its folder missing or read-only?")
    written = {model.resolve(), model_file.private_path(model).resolve()}
    if written & {path.resolve() for path in (*(files or ()), io.options.output) if path}:
        raise UsageError(f"--model {model} is also the input or output")
    model_file.refuse_other_files(model)
    listed = read_cities(cities) if cities else None
    settings = Training(
        io.host,
        method,
        Selector(top, min_city_words, paper),
        min_users,
        balance,
        mentions,
        profiles,
    )
    with io.open(files, layouts.output(format, io)) as run:
        outsiders = Outsiders(
            list(run.partials(Outsiders.check, Outsiders.read, unlabelled)) if unlabelled else []
        )
        data = stack(run.partials(settings.tabulator.check_labelled, settings.tabulator.batch))
        run.tally.dropped += Counter({"user with no city": int((data.labels < 0).sum())})
        if not force and (users := len(set(data.table.users[data.labels >= 0]))):
            model_file.refuse_much_smaller(model, users)
        others = other_cities(io.host, data.cities, listed) if method == "blend" else []
        trained = UserModel.train(data, settings, outsiders, others)
        model_file.save_model(trained, model)
        run.write(trained.summaries())
