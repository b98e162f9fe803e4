"""Workbooks as other programs write them, and small files that would cost too much."""

import io
import zipfile

import openpyxl
import pytest

from combat.transfer.limits import MEGABYTE, UnusableError
from tests.transfer.test_reading import EXAMPLES, reading, refusal, rows

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
MAIN = "http://schemas.openxmlformats.org/spreadsheetml/2006/main"
PACKAGE = "http://schemas.openxmlformats.org/package/2006"
TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml"
HEADINGS = '<row><c t="str"><v>Name</v></c><c t="str"><v>STR</v></c><c t="str"><v>Notes</v></c></row>'
ADA = '<c t="str"><v>Ada</v></c>'
STALE = '<calcPr fullCalcOnLoad="1"/>'


def links(**targets):
    each = (f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{part}"/>' for kind, part in targets.items())
    return f'<Relationships xmlns="{PACKAGE}/relationships">{"".join(each)}</Relationships>'


def xlsx(body, strings="", settings="", sheets=1, prolog="", after="", strict=False):
    listed = "".join(f'<sheet name="Sheet {n}" sheetId="{n + 1}" r:id="worksheet"/>' for n in range(sheets))
    types = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="{TYPE}.{kind}+xml"/>'
        for part, kind in (("workbook", "sheet.main"), ("text", "sharedStrings"))
    )
    book = f'<workbook xmlns="{MAIN}" xmlns:r="{LINKS}"><sheets>{listed}</sheets>{settings}</workbook>'
    parts = {
        "[Content_Types].xml": f'<Types xmlns="{PACKAGE}/content-types">{types}</Types>',
        "_rels/.rels": links(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": book,
        "xl/_rels/workbook.xml.rels": links(worksheet="/xl/one.xml", sharedStrings="text.xml"),
        "xl/one.xml": f'{prolog}<worksheet xmlns="{MAIN}"><sheetData>{HEADINGS}{body}</sheetData>{after}</worksheet>',
        "xl/text.xml": f'<sst xmlns="{MAIN}">{strings}</sst>',
    }
    if strict:
        parts["xl/workbook.xml"] = book.replace("<workbook ", '<workbook conformance="strict" ')
        for usual, own in ((MAIN, "spreadsheetml/main"), (LINKS, "officeDocument/relationships")):
            parts = {name: xml.replace(usual, f"http://purl.oclc.org/ooxml/{own}") for name, xml in parts.items()}
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, xml in parts.items():
            package.writestr(name, xml)
    return out.getvalue()


@pytest.mark.parametrize(
    ("written", "notes"),
    [
        ("<t>one_x000D_\ntwo_x000d_three</t>", "one\ntwo\nthree"),
        ("<t>_xD83C__xDFB2__x0009_&amp;</t>", "🎲\t&"),
        ("<r><rPr><b/></rPr><t>東</t></r><r><t>京</t></r><rPh sb='0' eb='2'><t>とうきょう</t></rPh>", "東京"),
    ],
)
def test_text_arrives_as_the_spreadsheet_shows_it(written, notes):
    for cell in ('<c r="C2" t="s"><v>0</v></c>', f'<c r="C2" t="inlineStr"><is>{written}</is></c>'):
        assert rows(xlsx(f"<row>{ADA}{cell}</row>", f"<si>{written}</si>")) == [{"name": "Ada", "notes": notes}]


def test_a_formula_counts_only_once_it_has_been_calculated():
    def sheet(result, settings):
        return xlsx(f"<row>{ADA}<c><f>SUM(D2:E2)</f><v>{result}</v></c></row>", settings=settings)

    assert "Row 2, column B (strength): the formula has no saved result" in refusal(sheet(0, STALE))
    assert [rows(sheet(0, ""))[0]["strength"], rows(sheet(9, STALE))[0]["strength"]] == [0, 9]
    plain = f'<row>{ADA}<c><v>0</v></c><c t="str"><f>""</f><v/></c><c><f>1</f><v>0</v></c></row>'
    assert rows(xlsx(plain, settings=STALE)) == [{"name": "Ada", "strength": 0}]


def test_excels_strict_format_is_read():
    assert rows(xlsx(f"<row>{ADA}<c><v>9</v></c></row>", strict=True)) == [{"name": "Ada", "strength": 9}]


def formatted(heading, value, code):
    book, out = openpyxl.Workbook(), io.BytesIO()
    book.active.append(["Weapon", heading])
    book.active.append(["Gun", value])
    book.active["B2"].number_format = code
    book.save(out)
    return out.getvalue()


@pytest.mark.parametrize(
    ("heading", "value", "code", "metres"),
    [
        ("Range", 1.25, '0.0" km"', 1250),
        ("Range", 1.125, r"General\ \k\m", 1125),
        ("Range (km)", 50, '#,##0 "m"_);[Red](0)', 50),
        ("Range", 100, r"0\'", 30.48),
        ("Range", 1200, '[>=1000]0.0," km";0" m"', 1200),
        ("Range", 900, '[>=1000]0.0," km";0" m"', 900),
        ("Range (km)", 2, "+0.00;-0.00", 2000),
        ("Range", 0, '0" km";;"-"', 0),
    ],
)
def test_a_unit_in_a_cells_format_counts(heading, value, code, metres):
    assert rows(formatted(heading, value, code), "weapons") == [{"name": "Gun", "range_m": metres}]


@pytest.mark.parametrize(
    ("code", "cause"),
    [('0" leagues"', "“511 leagues” is not a number in a unit"), ('0"\'"00', "511 in the format"), ("d/m", "a date")],
)
def test_a_format_that_is_not_understood_is_refused(code, cause):
    assert cause in refusal(formatted("Range", 511, code), "weapons")


def test_words_beside_a_number_that_has_no_unit_get_a_remark():
    (record,) = reading(formatted("DPV", 2, '0 "dice"'), "weapons").records
    assert (record.values["dpv"], record.notes) == (2, ["DPV: “2 dice” is read as 2."])


@pytest.mark.parametrize("extension", ["xlsx", "ods", "xls", "xlsb"])
def test_every_format_is_read_as_it_is_seen(extension):
    """One workbook, saved as xlsb by SheetJS and otherwise by LibreOffice. Its first sheet is hidden."""
    data = (EXAMPLES / f"as-seen.{extension}").read_bytes()
    found = reading(data, sheet="Cast")
    boss = {"name": "Zoë", "kind": "npc", "strength": 12, "dexterity": 9, "mass_kg": 81.647, "armour": "Helmet"}
    assert [record.as_json() for record in found.records] == [
        boss,
        {"name": "007", "kind": "npc", "strength": 8, "dexterity": 8, "mass_kg": 70.5, "armour": "Helmet"},
    ]
    assert found.ignored == [
        "Column G: it is hidden.",
        "Row 4: it is hidden.",
        "Row 6: “Reserves” stands alone, like a title or a remark.",
    ]
    with pytest.raises(UnusableError, match=r"(?s)Row 2, column B .* error #DIV/0!.*Row 3, column B .* a date"):
        reading(data, sheet="Spoiled")
    with pytest.raises(UnusableError, match="no sheet called “Plot”"):
        reading(data, sheet="Plot")


def test_rows_that_are_merged_whole_are_one_row():
    merges = '<mergeCells><mergeCell ref="A2:A3"/><mergeCell ref="B2:C3"/></mergeCells>'
    (record,) = reading(xlsx(f"<row>{ADA}<c><v>9</v></c><c><v>1</v></c></row>", after=merges)).records
    assert record.as_json() == {"name": "Ada", "strength": 9}
    assert record.notes == ["“9” is merged across “Notes”, but is not read there."]


def test_formatting_that_reaches_the_last_row_and_column_is_no_fault():
    assert rows(xlsx(f'<row>{ADA}<c r="XFD2" s="0"/></row><row r="1048576"/>')) == [{"name": "Ada"}]


SHARED = '<row><c t="s"><v>0</v></c></row>'
COSTLY = {
    "empty cells": (lambda: xlsx(f"<row>{'<c/>' * 1_500_000}</row>"), "too many cells"),
    "a far column": (lambda: xlsx(f'<row>{ADA}<c r="XFD2"><v>1</v></c></row>'), "more than 200 columns"),
    "shared strings": (lambda: xlsx("", "<si/>" * 1_500_000), "too many cells"),
    "one long string": (lambda: xlsx(SHARED * 100, f"<si><t>{'x' * 1_000_000}</t></si>"), "10,000,000 characters"),
    "many sheets": (lambda: xlsx("", sheets=51), "more than 50 sheets"),
    "entities": (lambda: xlsx("&a;", prolog='<!DOCTYPE x [<!ENTITY a "b">]>'), "damaged"),
    "blank lines of text": (lambda: "name\nAda" + "\n" * 1_000_000, "100,000 rows, counting blank ones"),
    "empty cells of text": (lambda: "name\nAda" + "," * 1_500_000, "Row 2 has more than 200 columns"),
    "filled cells of text": (lambda: "name,str\n" + ("1," * 199 + "1\n") * 1300, "250,000 filled cells"),
}


@pytest.mark.parametrize(("make", "cause"), COSTLY.values(), ids=COSTLY)
def test_a_small_file_that_would_cost_too_much_is_refused(make, cause):
    assert cause in refusal(make())


def test_the_readers_own_process_answers_with_cells_or_a_refusal(capped_reader):
    assert rows(formatted("Range", 2, '0" km"'), "weapons") == [{"name": "Gun", "range_m": 2000}]
    assert "damaged" in refusal(b"PK\x03\x04 and so on")


@pytest.mark.parametrize(
    ("cap", "value", "cause"),
    [("MAX_WORKBOOK_MEMORY", 20 * MEGABYTE, "20 MB of memory"), ("MAX_WORKBOOK_SECONDS", 0, "0 seconds")],
)
def test_the_reader_is_stopped_at_its_caps(capped_reader, monkeypatch, cap, value, cause):
    monkeypatch.setattr(capped_reader, cap, value)
    everything_merged = xlsx("", after='<mergeCells><mergeCell ref="A2:XFD1048576"/></mergeCells>')
    assert f"more than the limit of {cause}" in refusal(everything_merged)
