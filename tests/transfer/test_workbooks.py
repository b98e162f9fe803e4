"""Workbooks as other programs write them, and small files that would cost too much."""

import io
import zipfile

import pytest

from tests.transfer.test_reading import refusal, rows

LINKS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
HEADINGS = '<row><c t="str"><v>Name</v></c><c t="str"><v>STR</v></c><c t="str"><v>Notes</v></c></row>'
ADA = '<c t="str"><v>Ada</v></c>'
STALE = '<calcPr fullCalcOnLoad="1"/>'


def links(**targets):
    each = (f'<Relationship Id="{kind}" Type="{LINKS}/{kind}" Target="{part}"/>' for kind, part in targets.items())
    return f"<Relationships>{''.join(each)}</Relationships>"


def xlsx(body, strings="", settings="", sheets=1, styles="", prolog=""):
    listed = "".join(f'<sheet name="Sheet {number}" r:id="worksheet"/>' for number in range(sheets))
    parts = {
        "[Content_Types].xml": "<Types/>",
        "_rels/.rels": links(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": f'<workbook xmlns:r="{LINKS}"><sheets>{listed}</sheets>{settings}</workbook>',
        "xl/_rels/workbook.xml.rels": links(worksheet="/xl/one.xml", sharedStrings="text.xml", styles="styles.xml"),
        "xl/one.xml": f"{prolog}<worksheet><sheetData>{HEADINGS}{body}</sheetData></worksheet>",
        "xl/text.xml": f"<sst>{strings}</sst>",
        "xl/styles.xml": f"<styleSheet>{styles}</styleSheet>",
    }
    out = io.BytesIO()
    with zipfile.ZipFile(out, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as package:
        for name, xml in parts.items():
            package.writestr(name, xml)
    return out.getvalue()


@pytest.mark.parametrize(
    ("written", "notes"),
    [
        ("<t>one_x000D_\ntwo_x000d_three</t>", "one\ntwo\nthree"),
        ("<t>_x005F_x000D_ x005F_</t>", "_x000D_ x005F_"),
        ("<t>_xD83C__xDFB2__x0009_&amp;</t>", "🎲\t&"),
        ("<r><rPr><b/></rPr><t>東</t></r><r><t>京</t></r><rPh><t>とうきょう</t></rPh>", "東京"),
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


def test_a_format_tells_a_date_from_a_number():
    styles = """<numFmts><numFmt numFmtId="164" formatCode="d/m"/><numFmt numFmtId="165" formatCode='0 "days"'/>
        </numFmts><cellXfs><xf/><xf numFmtId="164"/><xf numFmtId="165"/></cellXfs>"""
    assert "into a date" in refusal(xlsx(f'<row>{ADA}<c s="1"><v>9</v></c></row>', styles=styles))
    assert rows(xlsx(f'<row>{ADA}<c s="2"><v>9</v></c></row>', styles=styles))[0]["strength"] == 9


def test_formatting_that_reaches_the_last_row_and_column_is_no_fault():
    assert rows(xlsx(f'<row>{ADA}<c r="XFD2" s="0"/></row><row r="1048576"/>')) == [{"name": "Ada"}]


SHARED = '<row><c t="s"><v>0</v></c></row>'
COSTLY = {
    "empty cells": (lambda: xlsx(f"<row>{'<c/>' * 1_500_000}</row>"), "too many cells"),
    "fewer empty cells": (lambda: xlsx(f"<row>{'<c/>' * 500_000}</row>"), "too many cells"),
    "blank rows": (lambda: xlsx("<row/>" * 1_000_000), "100,000 rows, counting blank ones"),
    "a far column": (lambda: xlsx(f'<row>{ADA}<c r="XFD2"><v>1</v></c></row>'), "more than 200 columns"),
    "shared strings": (lambda: xlsx("", "<si/>" * 1_500_000), "too many cells"),
    "one long string": (lambda: xlsx(SHARED * 100, f"<si><t>{'x' * 1_000_000}</t></si>"), "10,000,000 characters"),
    "styles": (lambda: xlsx("", styles="<xf/>" * 1_500_000), "too many cells"),
    "one part many times": (lambda: xlsx(" " * 5_000_000, sheets=50), "unpacks to more than"),
    "many sheets": (lambda: xlsx("", sheets=51), "more than 50 sheets"),
    "nesting": (lambda: xlsx("<a>" * 1000 + "</a>" * 1000), "damaged"),
    "entities": (lambda: xlsx("&a;", prolog='<!DOCTYPE x [<!ENTITY a "b">]>'), "damaged"),
    "blank lines of text": (lambda: "name\nAda" + "\n" * 1_000_000, "100,000 rows, counting blank ones"),
    "empty cells of text": (lambda: "name\nAda" + "," * 1_500_000, "Row 2 has more than 200 columns"),
    "filled cells of text": (lambda: "name,str\n" + ("1," * 199 + "1\n") * 1300, "250,000 filled cells"),
}


@pytest.mark.parametrize(("make", "cause"), COSTLY.values(), ids=COSTLY)
def test_a_small_file_that_would_cost_too_much_is_refused(make, cause):
    assert cause in refusal(make())
