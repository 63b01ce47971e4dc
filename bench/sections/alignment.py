"""Alignment error rate."""

from pathlib import Path

from running import header, row, run


def alignment(data: Path) -> None:
    langs = ("zh", "fr", "ja", "ro")
    header("Aligner", *langs)
    for options in (
        "--method softmax",
        "--method argmax",
        "--method itermax",
        "--engine fast-align",
    ):
        commands = (
            f"geotk align {options} {data}/places/alignment/{lang}-en.jsonl.gz" for lang in langs
        )
        row(f"`{options}`", *(run(f"{command} | geotk evaluate")[0]["aer"] for command in commands))
