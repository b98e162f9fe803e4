"""The log as a file, oldest entry first. A player's has no entry numbers, since their gaps would count secrets."""

import csv
import io
import re
from collections.abc import Iterable, Iterator
from itertools import groupby
from typing import NamedTuple

from combat.engine.state.entry import EntryKind
from combat.knowledge.visibility import EntryView
from combat.transfer.sheets.cells import guarded
from combat.web.log.narration import card_for, fold_summary, folded


class _Row(NamedTuple):
    """An entry, or a run of undo and redo lines. The numbers are None for a player."""

    first: int | None
    last: int | None
    turn: int
    kind: str
    text: str
    sums: list[str]
    marks: list[str]


def _marks(view: EntryView) -> list[str]:
    entry = view.entry
    marks = {"struck": entry.struck}
    if view.is_gm:
        marks |= {"flagged": entry.flagged, "GM only": entry.secret}
    return [mark for mark, on in marks.items() if on]


def _rows(views: Iterable[EntryView]) -> Iterator[_Row]:
    for run in folded(views):
        view, card = run[0], card_for(run[0])
        entry = view.entry
        kind, text = entry.kind, str(card)
        if card.credit:
            text += f" ({card.credit})"
        if len(run) > 1:
            kind, text = EntryKind.UNDO, f"{fold_summary(run)}. {' '.join(str(card_for(line)) for line in run)}"
        first, last = (entry.number, run[-1].entry.number) if view.is_gm else (None, None)
        sums = [str(line) for line in card.sums]
        if view.is_gm and entry.story.reason:
            sums.insert(0, f"Why: {entry.story.reason}")
        yield _Row(first, last, view.turn, kind, text, sums, _marks(view))


def as_csv(title: str, views: Iterable[EntryView]) -> str:
    # The byte-order mark makes Excel read it as UTF-8.
    out = io.StringIO()
    out.write("\ufeff")
    writer = csv.writer(out)
    writer.writerow(["entry", "turn", "kind", "text", "arithmetic", "status"])
    for place, row in enumerate(_rows(views), 1):
        texts = (row.kind, row.text, "; ".join(row.sums), ", ".join(row.marks))
        writer.writerow([row.first or place, row.turn, *map(guarded, texts)])
    return out.getvalue()


def _escaped(text: str) -> str:
    text = re.sub(r"([\\`*_\[\]<>#|~&])", r"\\\1", " ".join(text.split()))
    return re.sub(r"^(\d*)([-+.)])", r"\1\\\2", text)


def _bullet(row: _Row) -> str:
    text = _escaped(row.text)
    if "struck" in row.marks:
        text = f"~~{text}~~"
    if row.first is None:
        return f"- {text}"
    if row.first == row.last:
        return f"- {text} (entry {row.first})"
    return f"- {text} (entries {row.first}–{row.last})"


def as_markdown(title: str, views: Iterable[EntryView]) -> str:
    lines = [f"# {_escaped(title)}"]
    for turn, rows in groupby(_rows(views), key=lambda row: row.turn):
        lines += ["", f"## Turn {turn}" if turn else "## Set-up", ""]
        for row in rows:
            lines.append(_bullet(row))
            lines += [f"  - {_escaped(line)}" for line in row.sums]
    return "\n".join(lines) + "\n"
