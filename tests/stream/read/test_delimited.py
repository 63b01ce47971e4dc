import csv
import io

import pytest
from commands import sh

from geotk.errors import InputError
from geotk.records import named_value, user_of

QUOTED = ['"Stay home', 'he is 6"', '"Whole"', '"Yes" he said', '"', 'a "b" c', '"one, two"']


@pytest.mark.parametrize("row", ["{id}\t{text}\n", "{text}\t{id}\n", "{text}\n"])
def test_a_quote_in_tsv_is_text(read, row):
    rows = [row.format(id=n, text=text) for n, text in enumerate(QUOTED)]
    assert read("a.tsv", row.format(id="id", text="text") + "".join(rows))["text"] == QUOTED


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
def test_tsv_that_a_spreadsheet_has_quoted(read, quoting):
    texts, file = [*QUOTED, "two\nlines", "a\ttab", "plain"], io.StringIO()
    csv.writer(file, delimiter="\t", quoting=quoting).writerows([("id", "text"), *enumerate(texts)])
    assert read("a.tsv", file.getvalue())["text"] == texts


def test_spaces_belong_to_a_cell_unless_the_header_is_spaced_too(read):
    assert read("a.csv", 'id,text\n1,  Oslo\n2,"  a, b"\n')["text"] == ["  Oslo", "  a, b"]
    assert read("a.csv", 'id, text\n1, Oslo\n2, "a, b"\n')["text"] == ["Oslo", "a, b"]


@pytest.mark.parametrize(
    "title",
    ["Location,Kenya", "Name,Floods\nUser,ann\n", "Content,Reports", "Text,Reports", "sep=,"],
)
def test_a_title_that_has_a_known_word_is_not_the_header(read, title):
    found = read("a.csv", f"{title}\ndate,kind,text\nMay,tweet,Rain\n")
    assert found.records == [{"date": "May", "kind": "tweet", "text": "Rain"}]


def test_a_list_of_one_column_needs_no_quotes(read):
    found = read("a.csv", 'text\nSpringfield, IL\n"Oslo, Norway"\n')
    assert found["text"] == ["Springfield, IL", "Oslo, Norway"]


def test_a_command_can_name_its_columns_and_gets_them_all(read):
    content = "Name,Incidents\nID;Village;District;Note\n;Tina;;\n"
    (row,) = read("a.csv", content, check=len, columns=("village", "district")).records
    assert row == {"id": None, "Village": "Tina", "District": "", "Note": ""}
    assert named_value(row, "village") == "Tina"


def test_our_own_csv_reads_back_as_it_was(read):
    texts = ["@ann", "'@ann", "=1+1", " -x", "'quoted'", "\tx"]
    sh("geotk split-lang --format csv -o a.csv", [{"text": t, "user": "@bo"} for t in texts])
    assert read("a.csv")["text"] == texts and set(read("a.csv")["user"]) == {"@bo"}


def test_ids_are_one_user_however_they_are_spelt_and_rounded_ones_are_refused(read):
    assert {user_of({"user": name}) for name in ("Jose\u0301", " José\u00a0")} == {"José"}
    found = read("a.csv", "user;text\n1.23457E+17;a\n1,23457E+17;b\n1e5;c\n", check=user_of)
    assert [r["user"] for r in found.records] == ["1e5"]
    assert [("rounded" in fault) for fault in found.faults] == [True, True]


@pytest.mark.parametrize("cell", ["{0}", '"{0}"', '"{1}"'])
def test_a_cell_past_the_limit_costs_only_its_row(read, cell):
    cell = cell.format("a" * 75 * 2**20, ("a" * 2**20 + "\n") * 75)
    found = read("a.csv", f"id,text\n1,{cell}\n2,fine\n")
    assert found.faults == ["a.csv:2: longer than the limit of 64 MB for a record"]
    assert found.records == [{"id": "2", "text": "fine"}]


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize(
    ("name", "content"),
    [("a.csv", "text\r\nMálaga\r\n"), ("a.txt", "Málaga"), ("a.json", '[\n{"text": "Málaga"}]')],
)
def test_utf16_with_or_without_its_mark(read, name, content, encoding):
    assert read(name, content.encode(encoding))["text"] == ["Málaga"]


def test_utf16_that_its_first_letter_does_not_show_is_named(read):
    content = "Дощ у Львові".encode("utf-16-le")
    assert "--encoding utf-16-le" in read("a.txt", content).faults[0]
    assert read("a.txt", encoding="utf-16-le")["text"] == ["Дощ у Львові"]


def test_a_mistyped_column_is_named(read):
    with pytest.raises(InputError, match='no column "bodyy" for --field text, only text, body'):
        read("a.csv", "text,body\na,b\n", fields=(("text", "bodyy"),))


def test_hxl_tags_are_no_record_and_columns_may_share_a_name(read):
    found = read("a.csv", "text,Note,Note\n#description,#meta+a,\n#oslo,#snow,b\n")
    assert found.records == [{"text": "#oslo", "Note": "#snow", "Note (column 3)": "b"}]
    assert found.dropped == {"row of HXL tags": 1}
    with pytest.raises(InputError, match='two columns are named "text"'):
        read("b.csv", "text,text\na,b\n")
