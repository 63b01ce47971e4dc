"""The pretrained encoders that geotk uses, fetched and converted on first use."""

import re
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from geotk.models import store
from geotk.models.host import Host


@dataclass(frozen=True)
class EncoderModel:
    name: str
    repository: str
    layers: int

    def folder(self, host: Host) -> Path:
        return store.ensure(host, self.name, partial(self._build, host))

    def _build(self, host: Host, folder: Path) -> None:
        from geotk.models.convert.bert import convert_bert
        from geotk.models.hub import downloaded

        store.require_online(host, self.name)
        with downloaded(self.repository, folder) as source:
            convert_bert(source, folder, self.layers)


# SimAlign reads layer 8, so the four layers above it are never converted.
MULTILINGUAL = EncoderModel("multilingual", "google-bert/bert-base-multilingual-cased", 8)
ENGLISH_NER = EncoderModel("english-ner", "dslim/bert-base-NER", 12)

CHECKPOINT_PREFIX = "encoder-"


def folder_name(repository: str) -> str:
    return re.sub(r"[^\w.@-]+", "--", repository)


def checkpoint(host: Host, repository: str) -> Path:
    """A whole model as the hub has it, for the packages that load one through transformers."""

    def build(folder: Path) -> None:
        from geotk.models.hub import downloaded

        store.require_online(host, name)
        with downloaded(repository, folder) as source:
            for path in filter(Path.is_file, source.iterdir()):
                path.rename(folder / path.name)

    name = CHECKPOINT_PREFIX + folder_name(repository)
    return store.ensure(host, name, build)
