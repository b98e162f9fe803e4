"""The log as a file, oldest entry first."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import groupby

from combat.display.narration import account
from combat.visibility import Telling


def cell(text: str) -> str:
    """Keeps a spreadsheet from reading the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def _status(telling: Telling) -> str:
    line = telling.line
    marks = {"struck": line.struck, "flagged": telling.is_gm and line.flagged, "GM only": telling.is_gm and line.secret}
    return ", ".join(mark for mark, on in marks.items() if on)


def as_csv(title: str, tellings: Sequence[Telling]) -> str:
    # The byte-order mark makes Excel read it as UTF-8.
    out = io.StringIO()
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(["entry", "turn", "kind", "text", "arithmetic", "status"])
    for place, telling in enumerate(tellings, 1):
        told, line = account(telling), telling.line
        texts = (line.kind, str(told), "; ".join(map(str, told.sums)), _status(telling))
        writer.writerow([line.number if telling.is_gm else place, line.turn, *map(cell, texts)])
    return out.getvalue()


def _escaped(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def as_markdown(title: str, tellings: Sequence[Telling]) -> str:
    lines = [f"# {_escaped(title)}"]
    for turn, group in groupby(tellings, key=lambda telling: telling.line.turn):
        lines += ["", f"## Turn {turn}" if turn else "## Set-up", ""]
        for telling in group:
            told = account(telling)
            text = _escaped(str(told))
            lines.append(f"- ~~{text}~~" if telling.line.struck else f"- {text}")
            lines += [f"  - {_escaped(str(line))}" for line in told.sums]
    return "\n".join(lines) + "\n"
