"""An edit of one rule table, from form to save. It carries the version that it showed, to detect conflicts."""

from functools import cached_property

from django.http import QueryDict

from campaign.models.fields import fingerprint
from combat import models
from combat.rulebook.catalogue import Rows, Table
from combat.rulebook.changes import Change, differences, in_brief
from combat.rulebook.checks import RulebookError, table_problems
from combat.rulebook.store import earlier, in_force
from combat.services import rule_notices, rulebooks
from combat.web.rulebook.rule_grid import Grid
from combat.web.rulebook.rulings import RulingsForm


class TableEdit:
    def __init__(
        self, record: models.Rulebook, table: Table, data: QueryDict | None = None, seen_field: str = "seen"
    ) -> None:
        """Pass another `seen_field` if a second form on the page already has a field called `seen`."""
        self.record, self.table, self.seen_field = record, table, seen_field
        self.current = in_force(record)
        self.seen, self.overrule = self.current.digest, ""
        # A hash of the warning that the GM has seen. None for a script, which is not asked to confirm.
        self.warned: str | None = None
        if data is not None:
            self.seen, self.overrule = data.get(seen_field, ""), data.get("overrule", "")
            self.warned = data.get("warned")
        base = self.current.book if self.seen == self.current.digest else earlier(record, self.seen)
        self.lost = base is None
        self.base = base or self.current.book
        self.form = RulingsForm(self.base, data) if table.name == "rulings" else Grid(table, self.base, data)
        self.problems: list[str] = []
        # Someone else's changes to the same rows.
        self.theirs: list[Change] = []
        # Warnings about figures that the edit would knock out or revive, if those stopped the save.
        self.casualties: list[str] = []
        self.changes: list[Change] = []

    @cached_property
    def reached(self) -> list[models.Encounter]:
        return list(rule_notices.reached(self.record))

    def _write(self, rows: Rows, author: str) -> None:
        edited = self.table.with_rows(self.base, rows)
        # Checked before the merge, which would hide a duplicate key.
        if problems := table_problems(self.table, edited):
            raise RulebookError(problems)
        if differences(self.base, edited):
            self.changes = rulebooks.edit_table(
                self.record, self.table, self.base, rows, author, self.overrule, self.warned
            )

    def save(self, author: str) -> int:
        """Returns the HTTP status."""
        if not self.form.is_valid():
            self.problems = self.form.messages()
            return 422
        if self.lost:
            self.seen = self.current.digest
            self.problems = ["The table was replaced while you were editing. Save again to keep your version."]
            return 409
        try:
            self._write(self.form.rows(), author)
        except RulebookError as error:
            own = [problem for problem in error.problems if problem.table.slug == self.table.slug]
            self.problems = [problem.message if problem in own else str(problem) for problem in error.problems]
            if isinstance(self.form, Grid):
                self.form.mark({key for problem in own for key in problem.keys})
            return 422
        except rulebooks.CrossedError as crossed:
            self.overrule, self.theirs = crossed.digest, crossed.theirs
            return 409
        except rulebooks.UnwarnedError as unwarned:
            self.warned, self.casualties = fingerprint(unwarned.sentences), unwarned.sentences
            return 409
        return 200

    def report(self) -> str:
        if not self.changes:
            return "Nothing was changed."
        return f"Saved. {in_brief(self.changes)}. It counts from the next roll."
