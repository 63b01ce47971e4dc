from pathlib import Path
from typing import Annotated, Literal, cast, get_args

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options import completion
from geotk.cli.options.shared import Files, Io, comma_separated, command
from geotk.errors import GeotkError, UsageError
from geotk.stream.settings import NEURAL


@command
def evaluate(
    io: Io,
    files: Files = None,
    by: Annotated[
        str | None, Option(metavar="FIELD", help="Score each value of a field apart.")
    ] = None,
    averaging: Annotated[
        list[str] | None,
        Option(
            metavar="micro|weighted|macro",
            autocompletion=completion.averagings,
            help="By default all three for users.",
        ),
    ] = None,
    model: Annotated[Path | None, Option(help="Take training frequencies from this model.")] = None,
    match: Annotated[Literal["exact", "overlap"], Option(help="When two spans match.")] = "exact",
    to: Annotated[
        Literal["city", "user"], Option(help="Measure to the home city or the user's own point.")
    ] = "city",
    within: Annotated[
        list[str] | None, Option(metavar="KM,...", help="Add accuracy at these distances.")
    ] = None,
    bootstrap: Annotated[
        int, Option(min=0, metavar="N", help="Add 95% intervals from N resamples.")
    ] = 0,
    per_city: Annotated[bool, Option("--per-city", help="Write a line for each city.")] = False,
    against: Annotated[
        Path | None, Option(help="Test the difference from this run's predictions.")
    ] = None,
    include_training: Annotated[
        bool, Option("--include-training", help="Score in_training users too.")
    ] = False,
    errors: Annotated[
        bool, Option("--errors", help="List each place error with its cause.")
    ] = False,
    format: layouts.MapFormat = None,
) -> None:
    """Score predicted cities, places or alignments.

    Reads city and predicted; or gold and places; or sure, possible and links. Writes for each group
    its n, precision, recall and signature, with f1, acc_161 and median_km for users and places, acc
    and mean_km for users, and aer for alignments.

    Example: geotk geoparse examples/news.jsonl | geotk evaluate
    """
    from geotk.evaluate.evaluation import Evaluation
    from geotk.evaluate.settings import Averaging, Scoring

    if format == "geojson" and not per_city:
        raise UsageError("--format geojson is for --per-city, whose lines have a place")
    output = layouts.output(format, io, layouts.SCORES)
    if errors:
        from geotk.evaluate.place_errors import ErrorTracer, with_totals

        tracer = ErrorTracer(io.host, match == "overlap")
        with io.open(files, output) as run:
            run.write(with_totals(run.partials(tracer.check, tracer.trace, load=NEURAL)))
            if run.tally.read == run.tally.rejected:
                raise GeotkError("there is nothing to score")
        return
    averagings = tuple(dict.fromkeys(comma_separated(averaging)))
    if not set(averagings) <= set(get_args(Averaging)):
        raise UsageError("--averaging takes micro, weighted or macro")
    try:
        distances = tuple(map(float, comma_separated(within)))
    except ValueError:
        raise UsageError("--within takes distances in km, such as 25,100") from None
    training = None
    if model:
        from geotk.users.model import training_homes

        training = training_homes(io.host, model)
    evaluation = Evaluation(
        Scoring(
            by,
            cast(tuple[Averaging, ...], averagings),
            match,
            to,
            distances,
            bootstrap,
            include_training,
            per_city,
            io.shows_table(format),
            training,
        )
    )
    with io.open(files, output) as run:
        others = None
        if against:
            others = evaluation.usable(
                run.partials(evaluation.check, evaluation.read, [against]), run.tally.dropped
            )
        rows = evaluation.usable(run.partials(evaluation.check, evaluation.read), run.tally.dropped)
        run.write(evaluation.lines(rows, others))
        if against and not run.tally.written:
            raise GeotkError(f"{against} has none of these users")
