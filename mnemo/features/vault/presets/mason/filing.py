"""What the pages of one extraction share."""

from mnemo.features.vault.presets.mason.additions import Additions
from mnemo.features.vault.presets.mason.catalogue import Catalogue
from mnemo.features.vault.presets.mason.days import Day, waiting_days
from mnemo.features.vault.presets.mason.origins import Origins
from mnemo.features.vault.presets.mason.statements import PageRecords
from mnemo.features.vault.presets.mason.taxonomy import Taxonomy
from mnemo.features.vault.upkeep.plan import Plan


class Compilation:
    """The tables that are consulted and updated while one day's concepts are merged into pages."""

    def __init__(self, plan: Plan, day: Day) -> None:
        """Load what merging a day into the wiki needs: page histories, names, sources and tags."""
        self._plan = plan
        self.day = day
        self.records = PageRecords(plan)
        self.catalogue = Catalogue(plan, self.records)
        self.origins = Origins(plan, day)
        self.taxonomy = Taxonomy(plan)
        self._additions: dict[str, Additions] = {}
        # The concept pages that this compile has merged into.
        self.merged: set[str] = set()
        # The pages whose opening paragraph it has replaced.
        self.openings_replaced: set[str] = set()
        # Whether a key point was recorded. That must be saved even if no page changes, since it may
        # matter to a later day.
        self.has_new_statements = False

    def additions(self, page: str) -> Additions:
        """Return the tracker of what this day adds to a page, the same object each time."""
        if page not in self._additions:
            record = self.records.for_page(page)
            self._additions[page] = Additions(record, self._plan.history, page, self.day.date)
        return self._additions[page]

    def is_removed(self, page: str) -> bool:
        """Tell whether a person deleted the page after this day, so it must not be written again.

        If so, add a remark that tells the user that it was left out.
        """
        if self._plan.text(page) is not None or not self.additions(page).was_page_removed():
            return False
        self._plan.remarks.append(f"Left out {self._plan.show(page)}, which a person removed.")
        return True

    def is_earlier_day_waiting(self) -> bool:
        """Tell whether a day before this one is still to be compiled."""
        return any(day < self.day.date for day in waiting_days(self._plan))
