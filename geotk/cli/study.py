from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from geotk.cli.display import layouts
from geotk.cli.options.partition import (
    CellDegrees,
    Cities,
    Kind,
    MergeKm,
    MinPopulation,
    ReachKm,
    chosen_partition,
)
from geotk.cli.options.shared import Io, Paper, command
from geotk.cli.select_liw import MinCityWords, MinUsers, Top
from geotk.errors import GeotkError


@command
def study(
    io: Io,
    files: Annotated[
        list[Path], Argument(metavar="COLLECTION...", help="Files or folders of posts.")
    ],
    samples: Annotated[int, Option(min=1, help="User samples of each size, for Table 3.")] = 10,
    fraction: Annotated[
        float, Option(min=0, max=1, help="The share of users drawn for testing.")
    ] = 0.2,
    min_posts: Annotated[int, Option(min=0, help="Geotagged posts that a test user needs.")] = 10,
    method: Annotated[
        Literal["nb", "logistic", "blend"], Option(help="The classifier to study.")
    ] = "nb",
    partition: Kind = "cities",
    cities: Cities = None,
    min_population: MinPopulation = 100_000,
    merge_km: MergeKm = 50,
    reach_km: ReachKm = None,
    cell_degrees: CellDegrees = 1,
    top: Top = "auto",
    min_users: MinUsers = 50,
    min_city_words: MinCityWords = None,
    format: layouts.Format = None,
    paper: Paper = False,
) -> None:
    """Run the paper's study of how language affects geolocation.

    Reads posts: user, text, lat and lon. Writes a record for each row of the paper's tables, with
    its table, title and collection.

    Example: geotk study examples/posts.jsonl --min-users 20 --samples 2
    """
    from geotk.study.experiments import Collection, Design, study_languages
    from geotk.study.tables import tables
    from geotk.users.classifier import Training
    from geotk.users.homes.holdout import Holdout
    from geotk.users.homes.home_city import HomeCities
    from geotk.users.words.selection import Selector

    training = Training(io.host, method, Selector(top, min_city_words, paper), min_users)
    design = Design(training, Holdout("test", fraction, min_posts), samples)
    chosen = chosen_partition(
        io.host, partition, cities, min_population, merge_km, reach_km, cell_degrees, paper
    )
    finder = HomeCities(io.host, chosen, per_language=True, paper=paper)
    short = [path.name.partition(".")[0] for path in files]
    names = short if len(set(short)) == len(short) else list(map(str, files))
    with io.open(files, layouts.output(format, io)) as run:
        studied = {}
        for name, path in zip(names, files, strict=True):
            users = finder.users(run.partials(finder.check, finder.read, [path]), run.tally.notes)
            collection = Collection.of(users, training.tabulator)
            studied[name] = list(study_languages(collection, design))
        if not any(studied.values()):
            raise GeotkError("no user has a home city and a language, so there is nothing to study")
        run.write(tables(studied))
