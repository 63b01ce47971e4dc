"""The options that commands share, declared once, and the decorator that adds them."""

import codecs
import functools
import inspect
import signal
import sys
from collections.abc import Callable, Iterable, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

from typer import Argument, Exit, Option

from geotk.cli import INCOMPLETE
from geotk.cli.display import messages
from geotk.cli.options.grounds import grounds
from geotk.errors import RecordError, UsageError
from geotk.library.environment import this_host
from geotk.models.host import Host
from geotk.records import Record, point_of
from geotk.stream.read.settings import InputFormat, Reading
from geotk.stream.settings import Cluster, Output, Remark, StreamOptions

if TYPE_CHECKING:
    from geotk.stream.runner import Run

Files = Annotated[
    list[Path] | None,
    Argument(
        metavar="[FILE]...",
        help="Files or folders to read; none, or -, is stdin.",
        show_default=False,
    ),
]
Paper = Annotated[
    bool, Option("--paper", envvar="GEOTK_PAPER", help="Do this step exactly as the paper does.")
]
Device = Annotated[
    Literal["cpu", "cuda"], Option(envvar="GEOTK_DEVICE", help="Where the neural steps run.")
]


def _general_options(
    quiet: Annotated[
        bool, Option("--quiet", "-q", envvar="GEOTK_QUIET", help="Print only errors.")
    ] = False,
    offline: Annotated[
        bool, Option("--offline", envvar="GEOTK_OFFLINE", help="Fetch nothing.")
    ] = False,
    debug: Annotated[
        bool, Option("--debug", envvar="GEOTK_DEBUG", help="Show a traceback with an error.")
    ] = False,
) -> None: ...


def _stream_options(
    output: Annotated[
        Path | None, Option("--output", "-o", help="Write here, replacing it only when done.")
    ] = None,
    input_format: Annotated[
        InputFormat | None,
        Option("--from", help="Input format; by default, by file name, else jsonl."),
    ] = None,
    lines: Annotated[
        bool, Option("--lines", help="Each line of plain text is a document.")
    ] = False,
    fields: Annotated[
        list[str] | None,
        Option(
            "--field", metavar="FIELD=NAME", help="Read a field from another name or dotted path."
        ),
    ] = None,
    encoding: Annotated[
        str | None, Option(envvar="GEOTK_ENCODING", help="The input's encoding, if not Unicode.")
    ] = None,
    rejects: Annotated[
        Path | None, Option(help="Save bad records here, as they were read.")
    ] = None,
    strict: Annotated[
        bool, Option("--strict", envvar="GEOTK_STRICT", help="Stop at the first bad record.")
    ] = False,
    resume: Annotated[bool, Option("--resume", help="Continue an interrupted -o run.")] = False,
    stats: Annotated[Path | None, Option(help="Write counts and timings here, as JSON.")] = None,
    jobs: Annotated[
        int | None,
        Option(
            "--jobs",
            "-j",
            min=1,
            envvar="GEOTK_JOBS",
            help="Worker processes; by default the cores are used as the work needs.",
        ),
    ] = None,
    scheduler: Annotated[
        str | None,
        Option(metavar="ADDRESS", envvar="GEOTK_SCHEDULER", help="Work on this Dask cluster."),
    ] = None,
) -> None: ...


@dataclass
class Io:
    """A command's input and output."""

    command: str
    host: Host
    options: StreamOptions
    run: Run | None = None

    def open(
        self,
        files: list[Path] | None,
        output: Output | None = None,
        *remarks: Remark,
        columns: Sequence[str] = (),
    ) -> AbstractContextManager[Run]:
        """`columns` are those that the command reads, by which a table's header is known."""
        from geotk.stream.runner import Run

        reading = replace(self.options.reading, columns=tuple(columns))
        options = replace(self.options, reading=reading)
        self.run = Run(self.command, files or [], options, output or Output(), remarks)
        return self.run

    def depends_on(self, file: Path) -> None:
        """Have --resume check a file that no option names."""
        known = self.options.grounds
        self.options = replace(self.options, grounds=known._replace(files=(*known.files, file)))

    def show(self, records: Iterable[Record], output: Output) -> None:
        """Write results that come from no input."""
        with self.open(None, replace(output, announce=False)) as run:
            run.write(records)

    @property
    def to_terminal(self) -> bool:
        return self.options.output is None and sys.stdout.isatty()

    def shows_table(self, format: str | None) -> bool:
        return format == "table" or (format is None and self.to_terminal)


def command(function: Callable[..., None]) -> Callable[..., None]:
    """Add the shared options. A function with `files` gets those for reading and writing too."""
    own = {k: v for k, v in inspect.signature(function).parameters.items() if k != "io"}
    groups: list[Callable[..., None]] = (
        [_stream_options, _general_options] if "files" in own else [_general_options]
    )
    shared = [p for group in groups for p in inspect.signature(group).parameters.values()]
    name = function.__module__.rpartition(".")[2].replace("_", "-")

    @functools.wraps(function)
    def run(**given: Any) -> None:
        messages.start(name, given["quiet"], given["debug"])
        arguments = {key: given[key] for key in own}
        io = (
            _io(name, given, arguments)
            if "files" in own
            else io_without_input(name, given["offline"])
        )
        try:
            function(io, **arguments)
        except BrokenPipeError:
            raise Exit(128 + signal.SIGPIPE) from None
        if io.run and (io.run.tally.rejected or io.run.tally.unfinished):
            raise Exit(INCOMPLETE)

    parameters = [p.replace(kind=p.KEYWORD_ONLY) for p in (*own.values(), *shared)]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return run


def io_without_input(name: str, offline: bool | None = None) -> Io:
    return Io(name, this_host(offline, "cpu"), StreamOptions())


def _io(name: str, given: dict[str, Any], arguments: dict[str, Any]) -> Io:
    host_with_cores = functools.partial(this_host, given["offline"], given.get("device", "cpu"))
    host, cluster = host_with_cores(), None
    if given["scheduler"]:
        cluster = Cluster(given["scheduler"], host_with_cores)
    else:
        host.require_device()  # Before any input is read.
    names = ("output", "rejects", "stats", "strict", "resume", "jobs")
    options = StreamOptions(
        _reading(given),
        cores=host.threads,
        cluster=cluster,
        signature=repr((name, arguments)),
        grounds=grounds(name, arguments, host),
        **{option: given[option] for option in names},
    )
    return Io(name, replace(host, threads=max(host.threads // (options.jobs or 1), 1)), options)


def _reading(given: dict[str, Any]) -> Reading:
    fields = [item.partition("=") for item in given["fields"] or ()]
    if not all(all(parts) for parts in fields):
        raise UsageError("--field takes FIELD=NAME, such as --field text=body")
    try:
        codecs.lookup(given["encoding"] or "utf-8")
        b"a".decode(given["encoding"] or "utf-8", "ignore")
    except LookupError:
        raise UsageError(f"--encoding {given['encoding']} is not a known text encoding") from None
    mapping = tuple((name, path) for name, _, path in fields)
    return Reading(given["input_format"], given["lines"], mapping, given["encoding"])


def comma_separated(values: list[str] | None) -> list[str]:
    """The items of an option that may be repeated, and may hold several between commas."""
    return [item.strip() for value in values or () for item in value.split(",") if item.strip()]


def parse_point(*parts: str | float) -> tuple[float, float]:
    try:
        point = point_of(dict(zip(("lat", "lon"), parts, strict=True)))
    except (RecordError, ValueError) as error:
        cause = error if isinstance(error, RecordError) else "two numbers are needed"
        raise UsageError(f"not a latitude and longitude: {cause}") from None
    if point is None:
        raise UsageError("not a latitude and longitude: one is missing")
    return point
