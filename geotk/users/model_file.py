"""A model on disk: a file that is safe to publish, and beside it the whole, for its owner alone."""

import hashlib
import logging
from pathlib import Path

from geotk.errors import GeotkError
from geotk.models.host import Host
from geotk.storage.archive import is_archive, reading_archive, write_archive
from geotk.storage.atomic import is_stream, replacing
from geotk.users import format_1
from geotk.users.model import UserModel

log = logging.getLogger(__name__)

_FORMAT, _VERSION = "geotk-users", 2


def private_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.private")


def save_model(model: UserModel, path: Path) -> None:
    refuse_other_files(path)
    with replacing(path) as draft:
        write_archive(draft, _FORMAT, model.public().content(), _VERSION)
        if not is_stream(path):
            content = model.content() | {"public_file": _digest(draft)}
            with replacing(private_path(path), private=True) as private:
                write_archive(private, _FORMAT, content, _VERSION)


def load_model(host: Host, path: Path) -> UserModel:
    """The whole model if its private file is there and can be read, else the public part."""
    with reading_archive(_whole(path), _FORMAT, _VERSION) as content:
        is_first_format = content["format_version"] == 1
        return UserModel.restore(host, format_1.upgraded(content) if is_first_format else content)


def _whole(path: Path) -> Path:
    private = private_path(path)
    if not (path.is_file() and private.exists()):
        return path
    try:
        with reading_archive(private, _FORMAT, _VERSION, arrays=False) as content:
            if content["public_file"] == _digest(path):
                return private
        log.warning("%s belongs to another model, and is not used", private)
    except PermissionError:
        log.warning("%s is not yours to read, and is not used", private)
    return path


def _digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


def refuse_other_files(path: Path) -> None:
    for file in (path, private_path(path)):
        if file.is_file() and file.stat().st_size and not is_archive(file, _FORMAT):
            raise GeotkError(
                f"{file} is not a geotk model of users, so it was left as it is; "
                "give the model another name, or remove that file"
            )


def refuse_much_smaller(path: Path, users: int) -> None:
    """A killed earlier stage looks like a short input, and must not cost a good model."""
    if path.is_file() and is_archive(path, _FORMAT):
        with reading_archive(path, _FORMAT, _VERSION, arrays=False) as content:
            before = int(content["users"])
        if 2 * users < before:
            raise GeotkError(
                f"{path} was trained on {before:,} users and the input has only {users:,}; "
                "it was left as it is (--force replaces it)"
            )
