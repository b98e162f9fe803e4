"""The log as a file, oldest entry first."""

import csv
import io
import re
from collections.abc import Sequence
from itertools import groupby

from combat.display.narration import card_for
from combat.visibility import Telling


def cell(text: str) -> str:
    """Keeps a spreadsheet from reading the text as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) or text.startswith(("\t", "\r")) else text


def _status(telling: Telling) -> str:
    entry = telling.entry
    marks = {
        "struck": entry.struck,
        "flagged": telling.is_gm and entry.flagged,
        "GM only": telling.is_gm and entry.secret,
    }
    return ", ".join(mark for mark, on in marks.items() if on)


def as_csv(title: str, tellings: Sequence[Telling]) -> str:
    # The byte-order mark makes Excel read it as UTF-8.
    out = io.StringIO()
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(["entry", "turn", "kind", "text", "arithmetic", "status"])
    for place, telling in enumerate(tellings, 1):
        card, entry = card_for(telling), telling.entry
        texts = (entry.kind, str(card), "; ".join(map(str, card.sums)), _status(telling))
        writer.writerow([entry.number if telling.is_gm else place, entry.turn, *map(cell, texts)])
    return out.getvalue()


def _escaped(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def as_markdown(title: str, tellings: Sequence[Telling]) -> str:
    lines = [f"# {_escaped(title)}"]
    for turn, group in groupby(tellings, key=lambda telling: telling.entry.turn):
        lines += ["", f"## Turn {turn}" if turn else "## Set-up", ""]
        for telling in group:
            card = card_for(telling)
            text = _escaped(str(card))
            lines.append(f"- ~~{text}~~" if telling.entry.struck else f"- {text}")
            lines += [f"  - {_escaped(str(line))}" for line in card.sums]
    return "\n".join(lines) + "\n"
