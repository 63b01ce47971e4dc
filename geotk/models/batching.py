"""Batches of similar length, so that little of the arithmetic is spent on padding."""

from collections.abc import Iterator, Sequence


def by_length(lengths: Sequence[int], max_tokens: int, slack: float = 0.1) -> Iterator[list[int]]:
    """Indices in batches, longest first, each of at most `max_tokens` once padded.

    No item is padded by more than about `slack` of the batch's width; with 0, none is padded.
    """
    batch: list[int] = []
    for index in sorted(range(len(lengths)), key=lambda i: -lengths[i]):
        if batch:
            width = lengths[batch[0]]
            if width * (len(batch) + 1) > max_tokens or lengths[index] < width - slack * (
                width + 20
            ):
                yield batch
                batch = []
        batch.append(index)
    if batch:
        yield batch
