"""Where chunks are worked on: in this process, in workers on its cores, or on a cluster."""

from collections.abc import Callable, Iterator
from itertools import chain

from geotk.stream.chunks import Chunk
from geotk.stream.settings import Load, StreamOptions

_MAX_DEFAULT_JOBS = 8  # One process reads and writes for them all, and cannot keep more busy.


def dispatch[Value](
    work: Callable[[Chunk], Value], chunks: Iterator[Chunk], options: StreamOptions, load: Load
) -> Iterator[Value]:
    if options.cluster:
        from geotk.stream.cluster import on_cluster

        yield from on_cluster(work, chunks, options.cluster)
        return
    jobs = options.jobs or (min(options.cores, _MAX_DEFAULT_JOBS) if load.spreads else 1)
    done = 0
    for chunk in chunks:
        # Unasked, workers start only once the input proves large. They inherit the loaded models.
        seen = (0 if done else chunk.chars) if load.has_threads else done
        if jobs > 1 and (options.jobs or seen >= load.chunk_chars):
            from geotk.stream.workers import on_cores

            yield from on_cores(work, chain([chunk], chunks), jobs)
            return
        done += chunk.chars
        yield work(chunk)
