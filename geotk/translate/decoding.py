"""Running a CTranslate2 translation model on many sentences, with its loops caught."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from geotk.models.batching import by_length
from geotk.models.host import Host

type Tokens = list[str]

# Tokens in a batch, and how much may be padding. On a CPU, padding saves little time and changes
# the int8 rounding, and so about one translation in ten.
_BATCHES = {"cpu": (768, 0.0), "cuda": (4096, 0.5)}
_LONGEST_LOOP = 8
# As in opus-mt, which some Argos packages are made from. Marian fails past them, in or out.
POSITIONS = 512


def describe(folder: Path, compute_type: str, beam: int) -> str:
    """All that a model's output depends on, for the cache."""
    model = (folder / "model.bin").stat()
    return f"{folder} {model.st_size} {model.st_mtime_ns} {compute_type} beam {beam}"


class Decoder:
    def __init__(
        self,
        host: Host,
        folder: Path,
        compute_type: str,
        *,
        beam: int,
        length_penalty: float = 1.0,
        prefix: str = "",
        positions: int = POSITIONS,
    ) -> None:
        import ctranslate2

        self._threads = host.threads
        runtime = host.runtime() | {"compute_type": compute_type}
        self._model = ctranslate2.Translator(str(folder), **runtime)
        self._batch_tokens, self._slack = _BATCHES[host.device]
        self._settings = {"beam_size": beam, "length_penalty": length_penalty}
        self._prefix = [prefix] if prefix else []
        self._positions = positions

    def decode(
        self, sentences: Sequence[Tokens], opening: Sequence[str] = (), closing: Sequence[str] = ()
    ) -> list[Tokens]:
        """Each sentence goes in between `opening` and `closing`; a long one a part at a time."""
        room = self._positions // 2 - len(opening) - len(closing)  # Output may be twice as long.
        parts = [list(_parts(sentence, max(room, 1))) for sentence in sentences]
        outputs = iter(self._decode([[*opening, *p, *closing] for found in parts for p in found]))
        return [[token for _ in found for token in next(outputs)] for found in parts]

    def _decode(self, sentences: Sequence[Tokens]) -> list[Tokens]:
        outputs = self._run(sentences)
        looped = [
            i for i, pair in enumerate(zip(sentences, outputs, strict=True)) if self._looped(*pair)
        ]
        retried = self._run(
            [sentences[i] for i in looped], no_repeat_ngram_size=2, repetition_penalty=1.3
        )
        for i, output in zip(looped, retried, strict=True):
            is_doubled = _is_doubled(output) and not _is_doubled(sentences[i])
            outputs[i] = output[: len(output) // 2] if is_doubled else output
        return outputs

    def _run(self, sentences: Sequence[Tokens], **penalties: Any) -> list[Tokens]:
        lengths = list(map(len, sentences))
        share = max(sum(lengths) // self._threads, 64)  # Leave no core without a batch.
        pending: dict[int, Any] = {}
        for batch in by_length(lengths, min(self._batch_tokens, share), self._slack):
            results = self._model.translate_batch(
                [sentences[i] for i in batch],
                target_prefix=[self._prefix] * len(batch) if self._prefix else None,
                replace_unknowns=True,
                max_input_length=0,
                max_decoding_length=self._longest_output(sentences[batch[0]]),
                asynchronous=True,
                **self._settings,
                **penalties,
            )
            pending.update(zip(batch, results, strict=True))
        outputs = (pending[i].result().hypotheses[0] for i in range(len(sentences)))
        return [output[len(self._prefix) :] for output in outputs]

    def _longest_output(self, source: Tokens) -> int:
        return min(3 * len(source) + 10, self._positions)

    def _looped(self, source: Tokens, output: Tokens) -> bool:
        is_at_cap = len(output) >= self._longest_output(source) - 1
        return is_at_cap or (_repeats(output) and not _repeats(source))


def _parts(tokens: Tokens, most: int) -> Iterator[Tokens]:
    """Runs of at most `most` tokens, cut before a word where there is one in the second half."""
    while len(tokens) > most:
        word_starts = (i for i in range(most, most // 2, -1) if tokens[i].startswith("▁"))
        cut = next(word_starts, most)
        yield tokens[:cut]
        tokens = tokens[cut:]
    yield tokens


def _is_doubled(tokens: Tokens) -> bool:
    half = len(tokens) // 2
    return half > 0 and tokens[:half] == tokens[half:]


def _repeats(tokens: Tokens) -> bool:
    """Whether some run of tokens comes three times in a row, or twice and is all there is."""
    return _is_doubled(tokens) or any(
        tokens[i : i + size] * 3 == tokens[i : i + 3 * size]
        and "".join(tokens[i : i + size]).strip("▁.!?0123456789")
        for size in range(1, _LONGEST_LOOP + 1)
        for i in range(len(tokens) - 3 * size + 1)
    )
