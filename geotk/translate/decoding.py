"""Running a CTranslate2 translation model on many sentences, with its loops caught."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from geotk.models.batching import by_length
from geotk.models.host import Host

type Tokens = list[str]

# Tokens in a batch, and how much may be padding. On a CPU, padding saves little time and changes
# the int8 rounding, and so about one translation in ten.
_BATCHES = {"cpu": (768, 0.0), "cuda": (4096, 0.5)}
_LONGEST_LOOP = 8


class Decoder:
    def __init__(
        self, host: Host, folder: Path, beam: int, length_penalty: float, prefix: str = ""
    ) -> None:
        import ctranslate2

        self._threads = host.threads
        self._model = ctranslate2.Translator(str(folder), **host.runtime())
        self._batch_tokens, self._slack = _BATCHES[host.device]
        self._settings = {"beam_size": beam, "length_penalty": length_penalty}
        self._prefix = [prefix] if prefix else []

    def decode(self, sentences: Sequence[Tokens]) -> list[Tokens]:
        outputs = self._run(sentences)
        looped = [
            i for i, pair in enumerate(zip(sentences, outputs, strict=True)) if _looped(*pair)
        ]
        retried = self._run(
            [sentences[i] for i in looped], no_repeat_ngram_size=2, repetition_penalty=1.3
        )
        for i, output in zip(looped, retried, strict=True):
            is_doubled = _is_doubled(output) and not _is_doubled(sentences[i])
            outputs[i] = output[: len(output) // 2 if is_doubled else _longest_output(sentences[i])]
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
                max_decoding_length=_longest_output(sentences[batch[0]]),
                asynchronous=True,
                **self._settings,
                **penalties,
            )
            pending.update(zip(batch, results, strict=True))
        outputs = (pending[i].result().hypotheses[0] for i in range(len(sentences)))
        return [output[len(self._prefix) :] for output in outputs]


def _longest_output(source: Tokens) -> int:
    return 3 * len(source) + 10


def _looped(source: Tokens, output: Tokens) -> bool:
    return len(output) >= _longest_output(source) - 1 or (_repeats(output) and not _repeats(source))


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
