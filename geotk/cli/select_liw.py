from typing import Annotated

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Files, Io, Paper, command

Top = Annotated[
    str, Option("--top", metavar="N|N%|auto", help="Words to keep; auto chooses by validation.")
]
MinUsers = Annotated[int, Option(min=1, help="Users that a language needs for a model of its own.")]
MinCityWords = Annotated[
    int | None,
    Option(min=0, help="Drop cities with fewer indicative words; by default chosen by validation."),
]


@command
def select_liw(
    io: Io,
    files: Files = None,
    top: Top = "auto",
    ranking: Annotated[
        bool, Option("--list", help="Write the ranking instead of the users.")
    ] = False,
    min_users: MinUsers = 50,
    min_city_words: MinCityWords = None,
    format: layouts.Format = None,
    paper: Paper = False,
) -> None:
    """Add each user's location-indicative words.

    Reads users: user, lang, city and texts. Adds liw, the selected words with their counts. With
    --list, writes lang, word, igr, users and city for each word.

    Example: geotk home-city examples/posts.jsonl | geotk select-liw --list --top 10
    """
    from geotk.users.words.liw import WordSelection
    from geotk.users.words.selection import Selector

    selection = WordSelection(io.host, Selector(top, min_city_words, paper), min_users, ranking)
    with io.open(
        files, layouts.output(format, io, layouts.TABLES if ranking else layouts.USERS)
    ) as run:
        run.write(
            selection.outcomes(run.partials(selection.tabulator.check_labelled, selection.read))
        )
