"""Language identification on posts, on short texts, and on Han characters alone."""

import re
from pathlib import Path
from statistics import mean

from running import header, read, row, run

from geotk.text.language_codes import UNDETERMINED, language_code

PAPER_LANGUAGES = {"ar", "en", "es", "fr", "id", "it", "ko", "ms", "nl", "pt", "ru", "th", "tr"}
UNSPACED = {"zh", "ja", "th", "km", "my"}


def share_right(texts: list[tuple[str, str]]) -> float:
    found = run("geotk split-lang", ({"text": text} for _, text in texts))
    return float(mean(r["lang"] == lang for r, (lang, _) in zip(found, texts, strict=True)))


def posts(data: Path) -> None:
    header("Identifier", "Agreement, by language", "Precision, by language", "Agreement, all posts")
    for command in ("split-lang", "split-lang --paper"):
        pairs = [
            (tag, post["lang"])
            for post in run(f"geotk {command} --redetect {data}/users/world_stream_2020.jsonl.gz")
            if (tag := language_code(post.get("source_lang"))) not in (None, UNDETERMINED)
        ]
        langs = PAPER_LANGUAGES & {tag for tag, _ in pairs}
        recall = mean(mean(found == lang for tag, found in pairs if tag == lang) for lang in langs)
        precision = mean(mean(t == lang for t, found in pairs if found == lang) for lang in langs)
        row(f"`{command}`", recall, precision, mean(tag == found for tag, found in pairs))


def short_texts(data: Path) -> None:
    """In unspaced scripts, three characters stand for a word."""
    records = read(data / "places/parallel-unlabelled/ntrex.jsonl.gz")
    sentences = [(language_code(record["lang"]), record["text"]) for record in records]
    header("NTREX, 48 languages", "Right")
    for words in (2, 5):
        beginnings = [
            (lang, text[: 3 * words] if lang in UNSPACED else " ".join(text.split()[:words]))
            for lang, text in sentences
        ]
        row(f"first {words} words", share_right(beginnings))
    row("whole sentences", share_right(sentences))


def han(data: Path) -> None:
    header("Runs of four or more Han characters", "Right")
    for name in ("ja-stockmark", "zh-msra", "zh-weibo"):
        (path,) = data.glob(f"places/spans/{name}*")
        text = "\n".join(record["text"] for record in read(path))
        row(name, share_right([(name[:2], han) for han in re.findall("[一-鿿]{4,}", text)]))
