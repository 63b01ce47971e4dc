"""A checkpoint's weights as float32 arrays, from safetensors or from torch's own files."""

import math
import pickle
import zipfile
from collections import OrderedDict
from pathlib import Path
from typing import IO, Any

import numpy as np
import safetensors
from numpy.typing import NDArray

type Weights = dict[str, NDArray[np.float32]]

# By their names in safetensors. NumPy has no bfloat16, so its bits are read as integers.
_DTYPES = {"F32": "<f4", "F16": "<f2", "BF16": "<u2", "F64": "<f8", "I64": "<i8"}
_TORCH_STORAGES = {
    "FloatStorage": "F32",
    "HalfStorage": "F16",
    "BFloat16Storage": "BF16",
    "DoubleStorage": "F64",
    "LongStorage": "I64",
}


def read_weights(folder: Path) -> Weights:
    """A large checkpoint may be in several numbered files."""
    if paths := sorted(folder.glob("model*.safetensors")):
        parts = map(_read_safetensors, paths)
    elif paths := sorted(folder.glob("pytorch_model*.bin")):
        parts = map(_read_torch, paths)
    else:
        raise ValueError("it has neither model.safetensors nor pytorch_model.bin")
    return {name: array for part in parts for name, array in part.items()}


def _floats(data: bytes, kind: str) -> NDArray[np.float32]:
    values = np.frombuffer(data, _DTYPES[kind])
    if kind == "BF16":  # The upper half of a float32.
        return (values.astype(np.uint32) << 16).view(np.float32)
    return values.astype(np.float32, copy=False)


def _read_safetensors(path: Path) -> Weights:
    tensors = safetensors.deserialize(path.read_bytes())  # type: ignore[no-untyped-call]
    return {name: _floats(t["data"], t["dtype"]).reshape(t["shape"]) for name, t in tensors}


class _TensorUnpickler(pickle.Unpickler):
    """Reads where each tensor lies. Nothing that the file names is imported, so none of it runs."""

    def __init__(self, file: IO[bytes]) -> None:
        super().__init__(file)
        self.storage_kinds: dict[str, str] = {}

    def find_class(self, module: str, name: str) -> Any:
        match module, name:
            case "collections", "OrderedDict":
                return OrderedDict
            case "torch._utils", "_rebuild_tensor_v2":
                return lambda storage, offset, shape, strides, *_: (storage, offset, shape, strides)
            case "torch._utils", "_rebuild_parameter":
                return lambda tensor, *_: tensor
            case "torch", _ if name in _TORCH_STORAGES:
                return _TORCH_STORAGES[name]
        raise ValueError(f"its weights file asks to run {module}.{name}, which is not a tensor")

    def persistent_load(self, reference: Any) -> Any:
        _, kind, key, *_ = reference
        self.storage_kinds[key] = kind
        return key


def _read_torch(path: Path) -> Weights:
    with path.open("rb") as file:
        is_zip = file.peek(2).startswith(b"PK")
        tensors, storages = _zipped_contents(file) if is_zip else _plain_contents(file)
    return {name: _tensor(storages[key], *layout) for name, (key, *layout) in tensors.items()}


def _zipped_contents(file: IO[bytes]) -> tuple[dict[str, Any], Weights]:
    """Since torch 1.6: one folder with the pickle and a file for each storage."""
    with zipfile.ZipFile(file) as archive:
        folder = archive.namelist()[0].partition("/")[0]
        reader = _TensorUnpickler(archive.open(f"{folder}/data.pkl"))
        tensors = reader.load()
        return tensors, {
            key: _floats(archive.read(f"{folder}/data/{key}"), kind)
            for key, kind in reader.storage_kinds.items()
        }


def _plain_contents(file: IO[bytes]) -> tuple[dict[str, Any], Weights]:
    """Before that, as in most opus-mt models: five pickles, then each storage after its length."""
    for _header in ("magic number", "version", "system"):
        _TensorUnpickler(file).load()
    reader = _TensorUnpickler(file)
    tensors = reader.load()
    storages = {}
    for key in _TensorUnpickler(file).load():
        kind = reader.storage_kinds[key]
        length = int.from_bytes(file.read(8), "little")
        storages[key] = _floats(file.read(length * np.dtype(_DTYPES[kind]).itemsize), kind)
    return tensors, storages


def _tensor(
    storage: NDArray[np.float32], offset: int, shape: tuple[int, ...], strides: tuple[int, ...]
) -> NDArray[np.float32]:
    if math.prod(shape) > len(storage):
        raise ValueError("its weights file is cut short")
    size = storage.itemsize
    # Unlike as_strided, this constructor checks that the view lies within the storage.
    view = np.ndarray(shape, np.float32, storage, offset * size, [step * size for step in strides])
    return view.copy()  # CTranslate2 quantises in place.
