from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Files, Io, Paper, command
from geotk.errors import UsageError

if TYPE_CHECKING:
    from geotk.gazetteer.partition import Partition


@command
def home_city(
    io: Io,
    files: Files = None,
    partition: Annotated[
        Literal["cities", "grid"], Option(help="What users are placed in.")
    ] = "cities",
    cities: Annotated[Path | None, Option(help="Your own cities: Han's list, or a CSV.")] = None,
    min_population: Annotated[
        int, Option(min=0, help="The smallest city of the gazetteer to use.")
    ] = 100_000,
    merge_km: Annotated[float, Option(min=0, help="Merge a region's cities this close.")] = 50,
    reach_km: Annotated[float, Option(min=0, help="How far from its city a post may be.")] = 80,
    cell_degrees: Annotated[float, Option(min=0.01, max=90, help="The side of a grid cell.")] = 1,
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
    from geotk.gazetteer.lookup import load_gazetteer
    from geotk.gazetteer.partition import CityPartition, GridPartition, world_cities
    from geotk.stream.read.place_files import read_cities
    from geotk.users.homes.home_city import HomeCities

    chosen: Partition
    if partition == "grid":
        if cities:
            raise UsageError("--cities is for --partition cities")
        chosen = GridPartition(io.host, cell_degrees)
    else:
        sites, homes = (
            [read_cities(cities)] * 2
            if cities
            else world_cities(load_gazetteer(io.host), min_population, merge_km)
        )
        if not sites:
            raise UsageError(f"no city has {min_population:,} people; lower --min-population")
        if paper:
            sites = homes = list(dict.fromkeys(homes))
        chosen = CityPartition(sites, homes, None if paper else reach_km)
    finder = HomeCities(io.host, chosen, max_texts, per_language, keep_unresolved, paper)
    with io.open(files, layouts.output(format, io, layouts.USERS)) as run:
        run.write(finder.users(run.partials(finder.check, finder.read), run.tally.notes))
