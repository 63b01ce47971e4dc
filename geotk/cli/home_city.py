from typing import Annotated

from typer import Option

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
from geotk.cli.options.shared import Files, Io, Paper, command


@command
def home_city(
    io: Io,
    files: Files = None,
    partition: Kind = "cities",
    cities: Cities = None,
    min_population: MinPopulation = 100_000,
    merge_km: MergeKm = 50,
    reach_km: ReachKm = None,
    cell_degrees: CellDegrees = 1,
    max_texts: Annotated[
        int, Option(min=1, help="Sample a prolific user's posts down to this.")
    ] = 5000,
    per_language: Annotated[
        bool, Option("--per-language", help="A record for each language of a user.")
    ] = False,
    keep_unresolved: Annotated[
        bool, Option("--keep-unresolved", help="Keep users with no home city.")
    ] = False,
    format: layouts.MapFormat = None,
    paper: Paper = False,
) -> None:
    """Group posts into users, each with a home city.

    Reads posts: user, text, lat, lon, and lang, handle and location if they are there. Writes
    users: user, lang, city (id, name, region, country, lat, lon), lat, lon, n_posts, n_geotagged,
    texts, handle and location.

    Example: echo '{"user": "ann", "text": "Snow!", "lat": 59.9, "lon": 10.7}' | geotk home-city
    """
    from geotk.users.homes.home_city import HomeCities

    chosen = chosen_partition(
        io.host, partition, cities, min_population, merge_km, reach_km, cell_degrees, paper
    )
    finder = HomeCities(io.host, chosen, max_texts, per_language, keep_unresolved, paper)
    with io.open(files, layouts.output(format, io, layouts.USERS)) as run:
        run.write(finder.users(run.partials(finder.check, finder.read), run.tally.notes))
