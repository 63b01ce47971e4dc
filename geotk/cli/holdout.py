import logging
from typing import Annotated, Literal

from typer import Option

from geotk.cli.options import Files, Io, command
from geotk.stream.settings import LIGHT_CHUNK_CHARS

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
) -> None:
    """Write the training users or the test users; nobody is in both.

    Example: geotk home-city examples/posts.jsonl | geotk holdout --part test
    """
    from geotk.users.holdout import Holdout

    split = Holdout(part, fraction, min_posts)
    with io.open(files) as run:
        if stratify:
            run.write(split.stratified(run.partials(split.check, list)))
        else:
            run.filter(split.check, split.annotate, LIGHT_CHUNK_CHARS)
        if not run.tally.written and run.tally.dropped[split.too_few_posts]:
            log.error("no test users: each needs %d geotagged posts; lower --min-posts", min_posts)
