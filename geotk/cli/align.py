from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Option

from geotk.cli.display import layouts
from geotk.cli.options.shared import Device, Files, Io, command
from geotk.errors import UsageError
from geotk.stream.settings import NEURAL, Layout, Output

if TYPE_CHECKING:
    from geotk.align.links import Aligner


@command
def align(
    io: Io,
    files: Files = None,
    engine: Annotated[Literal["simalign", "fast-align"], Option(help="The aligner.")] = "simalign",
    method: Annotated[
        Literal["softmax", "argmax", "itermax", "match"] | None,
        Option(help="How simalign picks links; by default softmax."),
    ] = None,
    encoder: Annotated[
        str | None, Option(help="Another Hugging Face encoder for simalign.")
    ] = None,
    parallel: Annotated[
        list[Path] | None, Option(help="More sentence pairs for fast-align to learn from.")
    ] = None,
    model: Annotated[Path | None, Option(help="A saved fast-align model to use.")] = None,
    save_model: Annotated[
        Path | None, Option(help="Save the model that fast-align learns.")
    ] = None,
    device: Device = "cpu",
    format: Annotated[
        Literal["jsonl", "table", "pharaoh"] | None,
        Option(help="By default a grid on a terminal, else jsonl."),
    ] = None,
) -> None:
    """Link the words of each text to the words of its translation.

    Reads text and translation, and adds alignment, a list of [src_start, src_end, en_start,
    en_end], and aligner. Given src and tgt word lists instead, adds links, a list of [i, j].

    Example: echo '{"text": "Vivo en Roma", "translation": "I live in Rome"}' | geotk align
    """
    from geotk.align import annotate
    from geotk.align.fast_align import FastAligner
    from geotk.align.simalign import simaligner

    if engine == "simalign" and (parallel or model or save_model):
        raise UsageError("--parallel, --model and --save-model are for --engine fast-align")
    if engine == "fast-align" and (method or encoder or (model and (parallel or save_model))):
        raise UsageError("fast-align takes either --model, or --parallel and --save-model")
    output = layouts.output(format, io, layouts.ALIGNMENTS)
    with io.open(files, Output(Layout(annotate.pharaoh)) if format == "pharaoh" else output) as run:
        if engine == "simalign" or model:
            aligner: Aligner = (
                FastAligner.load(model) if model else simaligner(io.host, method, encoder)
            )
            run.filter(annotate.check, annotate.Alignment(aligner).annotate, NEURAL)
            return
        records = [record for batch in run.batches(annotate.check) for record in batch]
        pairs = annotate.training_pairs(records)
        for batch in run.batches(annotate.check_parallel, parallel) if parallel else ():
            pairs += annotate.training_pairs(annotate.as_records(batch))
        trained = FastAligner.train(pairs)
        if save_model:
            trained.save(save_model)
        run.write(annotate.Alignment(trained).annotate(records))
