"""The options that choose what users are placed in, for home-city and study."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from geotk.errors import UsageError
from geotk.models.host import Host

if TYPE_CHECKING:
    from geotk.gazetteer.partition import Partition

Kind = Annotated[Literal["cities", "grid"], Option(help="What users are placed in.")]
Cities = Annotated[Path | None, Option(help="Your own cities: Han's list, or a CSV.")]
MinPopulation = Annotated[int, Option(min=0, help="The smallest of the gazetteer's main cities.")]
MergeKm = Annotated[float, Option(min=0, help="Merge a region's cities this close.")]
ReachKm = Annotated[
    float | None,
    Option(min=0, help="How far from its city a post may be; by default, towns fill the gaps."),
]
CellDegrees = Annotated[float, Option(min=0.01, max=90, help="The side of a grid cell.")]


def chosen_partition(
    host: Host,
    kind: str,
    cities: Path | None,
    min_population: int,
    merge_km: float,
    reach_km: float | None,
    cell_degrees: float,
    paper: bool,
) -> Partition:
    from geotk.gazetteer import partition
    from geotk.gazetteer.lookup import load_gazetteer
    from geotk.stream.read.place_files import read_cities

    if kind == "grid":
        if cities:
            raise UsageError("--cities is for --partition cities")
        return partition.GridPartition(host, cell_degrees)
    gazetteer = load_gazetteer(host).embedded
    if cities:
        homes = read_cities(cities)
        sites = partition.Points.at(gazetteer, *partition.coordinates(homes))
        reach_km = partition.REACH_KM if reach_km is None else reach_km
    else:
        fill_gaps = reach_km is None and not paper
        sites, homes = partition.world_cities(gazetteer, min_population, merge_km, fill_gaps)
        if not homes:
            raise UsageError(f"no city has {min_population:,} people; lower --min-population")
    if paper:
        return partition.HanPartition(list(dict.fromkeys(homes)))
    return partition.CityPartition(host, sites, homes, reach_km)
