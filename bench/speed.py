"""Whole processes, geotk beside the stock packages, on the same input: `make bench-speed`."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from running import header, main, read, row

PEERS = {
    "langid": """
from langid.langid import LanguageIdentifier, model
classify = LanguageIdentifier.from_modelstring(model, norm_probs=True).classify
for r in records: print(json.dumps(r | {"lang": classify(r["text"])[0]}))
""",
    "py3langid": """
from py3langid.langid import LanguageIdentifier, MODEL_FILE
classify = LanguageIdentifier.from_model_file(MODEL_FILE, norm_probs=True).classify
for r in records: print(json.dumps(r | {"lang": classify(r["text"])[0]}))
""",
    "simalign": """
from simalign import SentenceAligner
aligner = SentenceAligner("google-bert/bert-base-multilingual-cased", matching_methods="a")
for r in records: print(aligner.get_word_aligns(r["src"], r["tgt"]))
""",
    "transformers": """
from transformers import pipeline
ner = pipeline("ner", "dslim/bert-base-NER", aggregation_strategy="first")
print(ner(sorted((r["text"] for r in records), key=len), batch_size=16))
""",
}
READ = "import json, sys\nrecords = map(json.loads, sys.stdin)\n"


def seconds(command: list[str], records: list[dict]) -> float:
    with tempfile.TemporaryFile("w+") as file:
        file.writelines(json.dumps(record) + "\n" for record in records)
        file.seek(0)
        started = time.monotonic()
        subprocess.run(command, stdin=file, capture_output=True, check=True)
        return time.monotonic() - started


def stock(data: Path) -> None:
    posts = [post for path in sorted(data.glob("users/*.gz")) for post in read(path)]
    pairs = read(data / "places/alignment/ro-en.jsonl.gz")
    sentences = read(data / "places/parallel/en-pud.jsonl.gz")[:300]
    header("Command", "Records", "Seconds", "Peer", "Its seconds", "Ratio")
    for command, peer, records in (
        ("split-lang", "py3langid", posts),
        ("split-lang --paper", "langid", posts[::10]),
        ("align --method argmax", "simalign", pairs),
        ("geoparse", "transformers", sentences),
        ("geoparse", "transformers", sentences[:1]),
    ):
        ours = seconds([sys.executable, "-m", "geotk", *command.split()], records)
        theirs = seconds([sys.executable, "-c", READ + PEERS[peer]], records)
        times = (f"{ours:.1f}", peer, f"{theirs:.1f}", f"{theirs / ours:.1f}×")
        row(f"`{command}`", f"{len(records):,}", *times)


if __name__ == "__main__":
    main({"stock": stock})
