"""An edit of one rule table, from the form to the save. It remembers the version that it was drawn from."""

from django.db import transaction
from django.http import QueryDict

from campaign.models import Campaign
from combat import models
from combat.forms.rule_grid import Grid
from combat.forms.rulings import RulingsForm
from combat.rulebook.catalogue import Rows, Table
from combat.rulebook.changes import Change, differences
from combat.rulebook.checks import RulebookError, table_problems
from combat.rulebook.store import earlier, parsed
from combat.services import rulebooks


class TableEdit:
    def __init__(self, record: models.Rulebook, table: Table, data: QueryDict | None = None) -> None:
        self.record, self.table = record, table
        self.seen = record.digest if data is None else data.get("seen", "")
        self.overrule = "" if data is None else data.get("overrule", "")
        base = parsed(record.digest) if self.seen == record.digest else earlier(record, self.seen)
        self.lost = base is None
        self.base = base or parsed(record.digest)
        self.form = RulingsForm(self.base, data) if table.name == "rulings" else Grid(table, self.base, data)
        self.problems: list[str] = []
        # Someone else's changes to the same rows.
        self.theirs: list[Change] = []
        self.changes: list[Change] = []

    def _write(self, rows: Rows, author: str, campaign: Campaign | None) -> None:
        edited = self.base.replaced(**{self.table.name: rows})
        # Before the merge, which would hide a repeated key.
        if problems := table_problems(self.table, edited):
            raise RulebookError(problems)
        if differences(self.base, edited):
            with transaction.atomic():
                record = rulebooks.adopt_house_rules(campaign, author) if campaign else self.record
                self.changes = rulebooks.edit_table(record, self.table, self.base, rows, author, self.overrule)

    def save(self, author: str, campaign: Campaign | None = None) -> int:
        """Returns the HTTP status. A `campaign` that follows the site's rulebook gets its own copy first."""
        if not self.form.is_valid():
            self.problems = self.form.messages()
            return 422
        if self.lost:
            self.seen = self.record.digest
            self.problems = ["The table was replaced while you were editing. Save again to keep your version."]
            return 409
        try:
            self._write(self.form.rows(), author, campaign)
        except RulebookError as error:
            own = [problem for problem in error.problems if problem.table == self.table]
            self.problems = [problem.message if problem in own else str(problem) for problem in error.problems]
            if isinstance(self.form, Grid):
                self.form.mark({key for problem in own for key in problem.keys})
            return 422
        except rulebooks.CrossedError as crossed:
            self.overrule, self.theirs = crossed.digest, crossed.theirs
            return 409
        return 200

    def report(self) -> str:
        if not self.changes:
            return "Nothing was changed."
        more = f", and {len(self.changes) - 3} more" if len(self.changes) > 3 else ""
        return f"Saved. {'; '.join(map(str, self.changes[:3]))}{more}. It counts from the next roll."
