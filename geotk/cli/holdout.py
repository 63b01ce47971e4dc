import logging
from typing import Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Files, Io, command
from geotk.stream.settings import LIGHT

log = logging.getLogger(__name__)


@command
def holdout(
    io: Io,
    part: Annotated[Literal["train", "test"], Option(help="Which users to write.")],
    files: Files = None,
    fraction: Annotated[
        float, Option(min=0, max=1, help="The share of users drawn for testing.")
    ] = 0.2,
    min_posts: Annotated[int, Option(min=0, help="Geotagged posts that a test user needs.")] = 10,
    stratify: Annotated[
        bool, Option("--stratify", help="Draw the same share in each city.")
    ] = False,
    format: layouts.Format = None,
) -> None:
    """Write the training users or the test users; nobody is in both.

    Reads the user and n_geotagged of the users that home-city writes. Writes them unchanged, but
    without any liw: words chosen before the split would give the test users' homes away.

    Example: geotk home-city examples/posts.jsonl | geotk holdout --part test
    """
    from geotk.users.homes.holdout import Holdout

    split = Holdout(part, fraction, min_posts)
    with io.open(files, layouts.output(format, io, layouts.USERS)) as run:
        if stratify:
            run.write(split.stratified(run.batches(split.check)))
        else:
            run.filter(split.check, split.annotate, LIGHT)
        if not run.tally.written and run.tally.dropped[split.too_few_posts]:
            log.error("no test users: each needs %d geotagged posts; lower --min-posts", min_posts)
