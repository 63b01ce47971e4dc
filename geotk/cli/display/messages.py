"""Everything that goes to stderr: geotk's own messages, each said once, and nobody else's."""

import logging
import os
import re
import sys
import warnings

from geotk.cli.display.progress import ProgressBar
from geotk.storage import progress

_CLEAR_LINE = "\r\x1b[K"
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")

_prefix = "geotk"
shows_tracebacks = False


def printable(text: str) -> str:
    """Text from a user's data, of the same length, that cannot steer a terminal."""
    return _CONTROL.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def report(message: str) -> None:
    start = _CLEAR_LINE if sys.stderr.isatty() else ""
    print(f"{start}{_prefix}: {printable(message)}", file=sys.stderr, flush=True)


class _Once(logging.Handler):
    def __init__(self) -> None:
        super().__init__()
        self._said: set[str] = set()

    def emit(self, record: logging.LogRecord) -> None:
        if (message := record.getMessage()) not in self._said:
            self._said.add(message)
            report(message)


def start(command: str, quiet: bool, debug: bool) -> None:
    """The variables set here are the only way to quieten libraries that are not yet imported."""
    global _prefix, shows_tracebacks
    _prefix, shows_tracebacks = f"geotk {command}", debug
    log = logging.getLogger("geotk")
    log.handlers, log.propagate = [_Once()], False
    log.setLevel(logging.ERROR if quiet else logging.INFO)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    os.environ.setdefault("TOKENIZERS_PARALLELISM", "false")
    progress.log.propagate = False
    if quiet or not sys.stderr.isatty():
        os.environ["HF_HUB_DISABLE_PROGRESS_BARS"] = "1"
    else:
        progress.log.handlers = [ProgressBar()]
        progress.log.setLevel(logging.DEBUG)
    if not debug:
        warnings.simplefilter("ignore")
        logging.lastResort = None
        logging.getLogger().addHandler(logging.NullHandler())
        os.environ |= {
            "TRANSFORMERS_VERBOSITY": "critical",
            "HF_HUB_VERBOSITY": "critical",
            "CT2_VERBOSE": "-3",
            "PYTHONWARNINGS": "ignore",
        }
