import io
import random
import zipfile
from pathlib import Path

import docx
import pytest
from commands import sh
from docx.oxml import parse_xml

from geotk.records import user_of

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
SHEET = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def page(article, head=""):
    return f"""<!DOCTYPE html><html><head>{head}<title>Floods | Daily</title>
    <meta property="article:published_time" content="2026-05-01T10:00:00Z"></head><body>
    <header><a href="/">Paris edition</a></header><nav><ul><li><a href="/">London</a></li></ul></nav>
    <article><h1>Floods</h1>{article}</article><script>var city = "Tokyo"</script>
    <aside><p>Most read in Rome</p></aside><footer><p>© 2019 Berlin</p></footer></body></html>"""


def feed(items, prolog=""):
    return f'<?xml version="1.0"?>{prolog}<rss version="2.0"><channel>{items}</channel></rss>'


def pdf(lines, trailer=""):
    shown = " ".join(f"({line}) Tj T*" for line in lines)
    content = f"BT /F 12 Tf 14 TL 50 750 Td {shown} ET"
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        "<</Type/Pages/Kids[3 0 R]/Count 1>>",
        "<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Contents 4 0 R"
        "/Resources<</Font<</F<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>>>>>>>",
        f"<</Length {len(content)}>>stream\n{content}\nendstream",
        "<</Title(Floods)/CreationDate(D:20260501100000Z)>>",
    ]
    body = "".join(f"{n} 0 obj\n{item}\nendobj\n" for n, item in enumerate(objects, 1))
    return f"%PDF-1.4\n{body}trailer<</Root 1 0 R/Info 5 0 R{trailer}>>\n%%EOF"


def word(*paragraphs):
    file, saved = docx.Document(), io.BytesIO()
    file.core_properties.title = "Floods"
    for inner in paragraphs:
        file.element.body.insert(-1, parse_xml(f"<w:p {WORD}>{inner}</w:p>"))
    file.add_table(1, 1).cell(0, 0).text = "Kassala"
    file.save(saved)
    return saved.getvalue()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def zipped(parts):
    saved = io.BytesIO()
    with zipfile.ZipFile(saved, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return saved.getvalue()


def deep_word(depth):
    archive = zipfile.ZipFile(io.BytesIO(word()))
    parts = {name: archive.read(name) for name in archive.namelist()}
    return zipped(parts | {"word/document.xml": "<a>" * depth + "</a>" * depth})


def xlsx(merged="", **sheets):
    def cell(value):
        text = f'<c t="inlineStr"><is><t>{value}</t></is></c>'
        return text if isinstance(value, str) else f"<c><v>{value}</v></c>"

    parts, listed, links = {}, "", ""
    for n, (name, rows) in enumerate(sheets.items(), 1):
        data = "".join(f"<row>{''.join(map(cell, row))}</row>" for row in rows)
        merges = merged and f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>'
        parts[f"xl/worksheets/{n}.xml"] = (
            f'<worksheet xmlns="{SHEET}"><sheetData>{data}</sheetData>{merges}</worksheet>'
        )
        state = "hidden" if name == "hidden" else "visible"
        listed += f'<sheet name="{name}" sheetId="{n}" state="{state}" r:id="r{n}"/>'
        links += f'<Relationship Id="r{n}" Type="{LINKS}/worksheet" Target="worksheets/{n}.xml"/>'
    root = f'<Relationship Id="r" Type="{LINKS}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        parts
        | {
            "_rels/.rels": f"<Relationships>{root}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{LINKS}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
        }
    )


def ods(rows, repeats=1):
    table = ""
    for row in rows:
        cells = "".join(
            f'<table:table-cell office:value-type="string"><text:p>{cell}</text:p></table:table-cell>'
            for cell in row
        )
        table += (
            f'<table:table-row table:number-rows-repeated="{repeats}">{cells}</table:table-row>'
        )
    content = f'<office:document-content><table:table table:name="S">{table}</table:table></office:document-content>'
    kind = "application/vnd.oasis.opendocument.spreadsheet"
    return zipped({"mimetype": kind, "META-INF/manifest.xml": "<m/>", "content.xml": content})


SAMPLES = {
    "html": page("<p>Rain in Nyala.</p>"),
    "rss": feed("<item><description>Rain in Nyala.</description></item>"),
    "pdf": pdf(["Rain in Nyala."]),
    "docx": word(run("Rain in Nyala.")),
    "xlsx": xlsx(a=[["text"], ["Rain in Nyala."]]),
    "ods": ods([["text"], ["Rain in Nyala."]]),
}


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_format_is_known_by_name_or_by_content(read, suffix):
    Path("folder").mkdir()
    for name in (f"a.{suffix.upper()}", "folder/download"):
        assert "Rain in Nyala." in read(name, SAMPLES[suffix])["text"][0]
    assert read("folder")["id"][0].startswith("folder/download")
    (record,) = sh("cat folder/download | geotk split-lang -j 2").records
    assert "Rain in Nyala." in record["text"] and "<" not in record["text"]


@pytest.mark.parametrize("suffix", ["rss", "pdf", "docx", "xlsx", "ods"])
def test_a_file_that_is_cut_short_is_rejected_by_name(read, suffix):
    found = read(f"a.{suffix}", SAMPLES[suffix][:100])
    assert found.faults[0].startswith(f"a.{suffix}: ") and found.saved == [f"a.{suffix}"]


@pytest.mark.parametrize("suffix", SAMPLES)
def test_a_mangled_file_is_read_or_rejected(read, suffix):
    rng, sample = random.Random(0), SAMPLES[suffix]
    for _ in range(12):
        content = bytearray(sample.encode() if isinstance(sample, str) else sample)
        for _ in range(3):
            content[rng.randrange(len(content))] = rng.randrange(128)
        found = read(f"a.{suffix}", bytes(content))
        assert found.records or found.faults or found.dropped


@pytest.mark.parametrize("sentences", [1, 30])
def test_a_page_gives_its_article_alone(read, sentences):
    lines = [f"Rain fell on Nyala for {n} days, and roads were cut." for n in range(sentences)]
    found = read("a.html", page("".join(f"<p>{line}</p>" for line in lines)))
    assert found.records == [
        {
            "id": "a.html",
            "title": "Floods",
            "created_at": "2026-05-01",
            "text": "\n".join(["Floods", *lines]),
        }
    ]


def test_a_short_page_of_plain_divs_has_no_menu_either(read):
    menu = '<div id="menu"><a href="/a">London</a></div>'
    content = f"<html><body>{menu}<div><p>Rain in <b>Oslo</b>.</p></div></body></html>"
    assert read("a.html", content)["text"] == ["Rain in Oslo."]


@pytest.mark.parametrize(
    ("declared", "saved"), [("iso-8859-1", "cp1252"), ("iso-8859-1", "utf-8"), ("utf-8", "utf-16")]
)
def test_a_page_in_any_encoding(read, declared, saved):
    content = page("<p>“Málaga”</p>", f'<meta charset="{declared}">').encode(saved)
    assert read("a.html", content)["text"] == ["Floods\n“Málaga”"]


def test_rss_and_atom_items(read):
    item = """<item><guid>g</guid><title>Floods &amp; mud</title><link>https://a.example/1</link>
    <pubDate>Fri, 01 May 2026 12:00:00 +0200</pubDate>
    <description><![CDATA[<p>Rain in <b>Nyala</b>.</p>]]></description></item>"""
    atom = """<feed xmlns="http://www.w3.org/2005/Atom"><entry><id>g</id><title>Floods &amp; mud</title>
    <link href="https://a.example/1"/><updated>2026-05-01T10:00:00Z</updated><summary>Rain</summary>
    <content type="html">&lt;p>Rain in Nyala.&lt;/p></content></entry></feed>"""
    expected = {
        "id": "g",
        "title": "Floods & mud",
        "created_at": "2026-05-01T10:00:00Z",
        "url": "https://a.example/1",
        "text": "Floods & mud\n\nRain in Nyala.",
    }
    assert read("a.xml", feed(item)).records == read("b.xml", atom).records == [expected]


def test_a_feed_s_entities_are_neither_fetched_nor_expanded(read):
    Path("secret").write_text("Atlantis")
    entities = (
        f'<!DOCTYPE rss [<!ENTITY a SYSTEM "{Path("secret").resolve()}"><!ENTITY b "Atlantis">]>'
    )
    (text,) = read("a.rss", feed("<item><title>Oslo &a; &b;</title></item>", entities))["text"]
    assert text.startswith("Oslo") and "Atlantis" not in text
    assert read("b.rss", str(Path("a.rss").resolve())).faults == ["b.rss: not an RSS or Atom feed"]


def test_a_pdf_s_lines_are_joined_into_paragraphs(read):
    lines = ["Floods", "Heavy rain has cut the roads across North", "Darfur, and the bridge that leads to Khar-", "toum is down.", "Needs"]  # fmt: skip
    text = "Floods\nHeavy rain has cut the roads across North Darfur, and the bridge that leads to Khartoum is down.\nNeeds"
    assert read("a.pdf", pdf(lines)).records == [
        {"id": "a.pdf", "title": "Floods", "created_at": "2026-05-01", "text": text}
    ]


def test_a_scanned_or_encrypted_pdf_is_rejected_with_its_cause(read):
    lock = f"/ID[(a)(a)]/Encrypt<</Filter/Standard/V 1/R 2/P -4/O({'o' * 32})/U({'u' * 32})>>"
    assert "scanned" in read("a.pdf", pdf([])).faults[0]
    assert "encrypted" in read("a.pdf", pdf(["Oslo"], lock)).faults[0]


def test_a_word_document_with_tracked_changes_and_a_table(read):
    changed = f"{run('Rain in ')}<w:del>{run('Oslo')}</w:del><w:ins>{run('Nya')}</w:ins><w:smartTag>{run('la')}</w:smartTag>"
    found = read("a.docx", word(changed))
    assert (found["text"], found["title"]) == (["Rain in Nyala\n\nKassala"], ["Floods"])


@pytest.mark.parametrize(
    ("name", "content", "limit"),
    [
        ("a.html", lambda: page("<div>" * 210 + "Oslo"), "200 levels"),
        ("a.html", lambda: page("<div>" * 100_000 + "Oslo"), "200 levels"),
        ("a.rss", lambda: feed("<item>" + "<a>" * 5000 + "</a>" * 5000 + "</item>"), "200 levels"),
        ("a.docx", lambda: word("<w:ins>" * 210 + "</w:ins>" * 210), "200 levels"),
        ("a.docx", lambda: deep_word(5000), "200 levels"),
        ("a.html", lambda: page("a" * 2**26), "64 MB"),
        ("a.docx", lambda: zipped({"word/document.xml": " " * (2**26 + 1)}), "64 MB"),
        ("a.ods", lambda: ods([["a" * 5000] * 10], repeats=10**6), "1 GB"),
    ],
)
def test_the_limits_hold_for_documents(read, name, content, limit):
    assert f"limit of {limit}" in read(name, content()).faults[0]


def test_a_workbook_reads_as_its_csv_does(read):
    rows = [["Location", "Kenya"], ["ID", "User", "Latitude", "Text"], [1, 12345, 1.5, "Rain"]]
    assert read("a.xlsx", xlsx(a=rows)).records == read("a.csv", "id,user,lat,text\n1,12345,1.5,Rain").records  # fmt: skip
    long_id = xlsx(a=[["user"], [1234567890123456789]])
    assert "rounded" in read("a.xlsx", long_id, check=user_of).faults[0]


def test_the_sheets_that_have_the_columns_are_read(read):
    table = [["District", "Village"], ["Kutum", "Tina"], ["", "Abu"]]
    book = xlsx("A2:A3", lists=[["District"], ["x"]], May=table, June=table, hidden=table)
    found = read("a.xlsx", book, check=len, columns=("village", "district"))
    assert found.records[1] == {"District": "Kutum", "Village": "Abu", "sheet": "May"}
    assert found["sheet"] == ["May", "May", "June", "June"]
    assert found.dropped == {"sheet without the columns": 1, "hidden sheet": 1}
    assert "--field text=NAME" in read("a.xlsx").faults[0]
