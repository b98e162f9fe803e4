"""Finds the sheet, the separator and the row of headings, by which of them names the most columns."""

from collections.abc import Iterable

from openpyxl.utils import get_column_letter

from campaign.numbers import units_for
from campaign.terms import quoted
from combat.transfer.limits import MAX_TITLE_ROWS, UnusableError
from combat.transfer.sheets import secrecy
from combat.transfer.sheets.columns import (
    CHARACTERS,
    FLAGS,
    IS_KIND,
    LAYOUTS,
    NOTES_COLUMNS,
    VEHICLES,
    Layout,
    name_key,
    split_heading,
    squashed,
)
from combat.transfer.sheets.grid import Grid
from combat.transfer.sheets.headings import Header, Heading, Vocabulary, kind_in, label_over

# The most cells to try as headings, over all sheets.
_MAX_TRIED = 60_000


class SheetError(UnusableError):
    """One of several sheets has to be chosen."""

    def __init__(self, problem: str, titles: list[str]) -> None:
        super().__init__(problem)
        self.titles = titles


def _mark_kinds(header: Header) -> None:
    """If there is another column of names, a column headed "NPC" is a yes/no flag instead."""
    names = {place: heading for place, heading in header.headings.items() if heading.column == "name"}
    kinds = {place: kind for place, heading in names.items() if (kind := kind_in(heading.text))}
    if len(kinds) < len(names):
        for place, kind in kinds.items():
            if kind == "template" and not _only_flags(header, place):
                # This column names the template that each character was made from.
                del header.headings[place]
            else:
                header.headings[place] = names[place]._replace(column=IS_KIND + kind)


def _mark_sizes(header: Header) -> None:
    """A vehicle's size may be headed Size, Length or Height. Beside a better one, Height is its height as cover."""
    sizes = {place: squashed(one.text) for place, one in header.headings.items() if one.column == "height_m"}
    has_size = any(text.startswith("size") for text in sizes.values())
    for place, text in sizes.items() if len(sizes) > 1 else ():
        if text.startswith("height"):
            header.headings[place] = header.headings[place]._replace(column="cover_height_m")
        elif text.startswith("length") and has_size:
            del header.headings[place]


def _only_flags(header: Header, place: int) -> bool:
    below = (line for line in header.grid.lines if line.number > header.lines[-1].number and place < len(line.cells))
    return all(line.cells[place].strip().lower() in ("", *FLAGS) for line in below)


def _mark_secrets(header: Header) -> None:
    """Sends any column that may be meant only for the GM to the GM's notes."""
    names = [heading for heading in header.headings.values() if heading.column == "name"]
    for place, text in header.texts.items():
        known, group = header.headings.get(place), label_over(header.groups, place)
        # A label above the names column is the table's title, and a bare "GM" may just introduce the GM's name.
        in_secret_group = secrecy.says_only_secrecy(group) and group != label_over(header.groups, header.name_place)
        in_secret_group &= squashed(group) not in ("gm", "dm", "referee")
        if known.column in NOTES_COLUMNS if known else secrecy.is_notes(text):
            footnotes = [line.start for line in header.grid.lines if "*" in text and line.start.startswith("*")]
            around = any(secrecy.mentions_secrecy(f"({label})") for label in (group, header.grid.title, *footnotes))
            shared = secrecy.is_shared(text) and not around
            header.headings[place] = Heading(text, "notes" if shared else "gm_notes")
        elif known and known.column == "name" and len(names) == 1:
            continue
        elif (
            in_secret_group
            or secrecy.says_only_secrecy(text)
            or secrecy.mentions_secrecy(f"({split_heading(text)[0][1]})" if known else text)
        ):
            header.headings[place] = Heading(text, "gm_notes", moved=True)
            names = [heading for heading in names if heading is not known]
    header.headings = dict(sorted(header.headings.items()))


def _best(grid: Grid, layout: Layout, skills: dict[str, str]) -> Header | None:
    vocabulary = Vocabulary(layout, skills)
    candidates = [vocabulary.header(grid, index) for index in range(min(len(grid.lines), MAX_TITLE_ROWS + 1))]
    header = max(candidates, key=lambda header: header.score, default=None)
    if header is None or not header.score:
        return None
    # If the real headings above lack a name column, do not mistake a cell that says "npc" for one.
    above = (other for other in candidates if other.number < header.number)
    return None if header.score == 1 and any(len(other.headings) > 2 for other in above) else header


def _says_vehicles(header: Header) -> bool:
    """Whether a heading is specific to vehicles. Others, such as Armour, Size and HP, could be a character's."""
    words = (squashed(heading.text) for heading in header.headings.values())
    return any(word.startswith(("structure", "hull")) for word in words)


def _scores_by_kind(grid: Grid) -> dict[str, int]:
    """For each kind of sheet, how many of the grid's columns it would recognise."""
    headers = {kind: best for kind, layout in LAYOUTS.items() if (best := _best(grid, layout, {}))}
    return {kind: header.score for kind, header in headers.items() if kind != VEHICLES.kind or _says_vehicles(header)}


def _better_kind(header: Header, layout: Layout) -> str:
    scores = _scores_by_kind(header.grid)
    if layout is VEHICLES and VEHICLES.kind in scores:
        return ""
    kind = max(scores, key=scores.__getitem__, default=layout.kind)
    # A list of vehicles often has a Type or a Weight too.
    allowance = 2 if (layout, kind) == (VEHICLES, CHARACTERS.kind) else 0
    return kind if scores.get(kind, 0) > header.score + allowance else ""


def _none_found(grids: list[Grid], layout: Layout) -> UnusableError:
    if not any(grid.lines for grid in grids):
        return UnusableError(next((grid.fault for grid in grids if grid.fault), "The sheet is empty."))
    for kind, other in LAYOUTS.items():
        if any((best := _best(grid, other, {})) and best.score > 1 for grid in grids):
            return UnusableError(f"These look like the headings of {kind}, not of {layout.kind}.")
    first = next(grid.lines[0] for grid in grids if grid.lines)
    hidden = " Hidden rows and columns are not read." if any(g.hidden_rows or g.hidden_columns for g in grids) else ""
    return UnusableError(
        f"There is no row of headings with a “name” column. Row {first.number} starts {quoted(first.start)}."
        f" Put headings such as {', '.join(map(layout.title, layout.columns[:4]))} above the {layout.kind}.{hidden}"
    )


def _one_sheet(headers: list[Header], layout: Layout, notes: list[str]) -> Header:
    rivals = [header for header in headers if header.score > 1] or headers
    titled = [header for header in rivals if squashed(header.grid.title)[:4] == layout.kind[:4]]
    if len(titled or rivals) > 1:
        titles = [header.grid.title for header in titled or rivals]
        listed = ", ".join(map(quoted, titles))
        raise SheetError(
            f"Several sheets could hold {layout.kind}: {listed}. Name one (in the shell, --sheet).", titles
        )
    chosen = (titled or rivals)[0]
    notes.append(f"Only the sheet {quoted(chosen.grid.title)} is read.")
    return chosen


def _check(header: Header, layout: Layout) -> None:
    places: dict[str, int] = {}
    problems = []
    for place, heading in header.headings.items():
        where = f"Row {header.number}, column {get_column_letter(place + 1)}"
        title = layout.title(heading.column)
        # Columns of notes under different headings are joined.
        key = heading.column + heading.text if heading.column in NOTES_COLUMNS else heading.column
        if (first := places.setdefault(name_key(key), place)) != place:
            problems.append(
                f"{where}: {quoted(heading.text)} and {quoted(header.headings[first].text)} in column"
                f" {get_column_letter(first + 1)} are both headings for {title}. Remove or rename one."
            )
        if heading.unit and heading.column.endswith(("_m", "_kg")) and heading.unit not in units_for(heading.column):
            problems.append(f"{where}: {quoted(heading.text)} is not in a unit that fits {title}.")
    if problems:
        raise UnusableError(*problems)


def find(grids: list[Grid], layout: Layout, own_skills: Iterable[str], notes: list[str]) -> Header:
    skills = {squashed(skill): skill for skill in own_skills if squashed(skill)}
    if (
        sum(len(line.cells) - line.cells.count("") for grid in grids for line in grid.lines[:MAX_TITLE_ROWS])
        > _MAX_TRIED
    ):
        raise UnusableError("The workbook has too many full sheets to search. Name one (in the shell, --sheet).")
    headers = [header for grid in grids if (header := _best(grid, layout, skills))]
    if not headers:
        raise _none_found(grids, layout)
    header = max(headers, key=lambda header: (header.score, header.width))
    if header.grid.title and len(grids) > 1 and (fitting := [h for h in headers if not _better_kind(h, layout)]):
        header = _one_sheet(fitting, layout, notes)
    if kind := _better_kind(header, layout):
        raise UnusableError(f"Row {header.number} has the headings of {kind}, not of {layout.kind}.")
    if header.grid.fault:
        raise UnusableError(header.grid.fault)
    if "gm_notes" in layout.fields:
        _mark_secrets(header)
    if layout is CHARACTERS:
        _mark_kinds(header)
    if layout is VEHICLES:
        _mark_sizes(header)
    _check(header, layout)
    return header
