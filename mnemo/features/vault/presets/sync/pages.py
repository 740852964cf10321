"""The pages that let an agent read little: indexes, briefs, monthly rollups and the memory map."""

from collections import defaultdict
from collections.abc import Container, Sequence
from datetime import date

from mnemo.core.model import paths
from mnemo.core.model.roles import Role
from mnemo.core.model.times import is_date
from mnemo.core.model.wording import shorten
from mnemo.features.digests.filing import is_filed_digest
from mnemo.features.vault import links
from mnemo.features.vault.presets.sync import projects
from mnemo.features.vault.presets.sync.logbook import BLOCKERS
from mnemo.features.vault.presets.sync.months import Months
from mnemo.features.vault.presets.sync.pagewriter import PageWriter, last_day
from mnemo.features.vault.presets.sync.sessions import Sessions
from mnemo.features.vault.presets.sync.standing import items_of
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan

_UNFINISHED = ("todo", "in_progress", "blocked")
_SESSIONS_IN_BRIEF = 5
_DECISIONS_IN_BRIEF = 15
_TASKS_IN_BRIEF = 25
_MAX_BLOCKERS_LENGTH = 200
_DUE_SOON_DAYS = 7


def refresh_projects(
    plan: Plan, left_out: Container[str] = (), *, is_syncing: bool = False
) -> set[str]:
    """Regenerate the vault's indexes, briefs, rollups and other listings, and return their paths.

    No page names a note in `left_out`, which stays out of the commit. With `is_syncing`, due dates
    are relative to the newest session's day, so that the order of syncs does not matter.
    """
    pages = _Pages(plan, left_out)
    pages.write_overviews()
    today = plan.today
    if is_syncing:
        today = pages.newest_session_day() or today
    pages.write_this_week(date.fromisoformat(today))
    # Taken now, since the indexes that are emptied next are no longer needed.
    wanted = set(pages.writer.written)
    pages.clear_abandoned_indexes()
    return wanted


class _Pages:
    """Chooses the notes that each derived page lists."""

    def __init__(self, plan: Plan, left_out: Container[str]) -> None:
        """Sort the notes that are not `left_out` into ordinary notes, digests and listing pages."""
        workspace = plan.workspace
        self._plan = plan
        self._layout = plan.layout
        self._workspace = workspace
        self._sessions = Sessions(workspace)
        shared = [path for path in workspace.files_with(Role.CURATED) if path not in left_out]
        workspace.preload(shared)
        self._notes = [path for path in shared if projects.is_listed(workspace, path)]
        # The indexes, briefs and other pages that no index lists.
        self._unlisted = set(shared).difference(self._notes)
        self._digests = [path for path in shared if is_filed_digest(workspace, path)]
        self.writer = PageWriter(plan, workspace, set(self._digests), left_out)

    def write_overviews(self) -> None:
        """Write the pages of links that let an agent find its way without reading every note.

        An index lists one folder's notes. A rollup lists one month of a project's work, and a brief
        its open tasks, decisions and latest digests (the records of agents' sessions). The memory
        map is the top page, which links to every brief and rollup.
        """
        notes_by_folder = defaultdict(list)
        notes_by_project = defaultdict(list)
        for path in self._notes:
            notes_by_folder[paths.parent(path)].append(path)
            if project := projects.project_of(self._layout, path):
                notes_by_project[project].append(path)

        indexes_by_project = defaultdict(list)
        for folder, notes in notes_by_folder.items():
            if index := self._write_index(folder, notes):
                indexes_by_project[projects.project_of(self._layout, index)].append(index)

        briefs = []
        all_rollups = []
        for project, notes in sorted(notes_by_project.items()):
            digests = self._digests_of(project)
            rollups = self._write_rollups(project, notes, digests)
            overviews = indexes_by_project[project] + rollups
            briefs.append(self._write_brief(project, notes, digests, overviews))
            all_rollups += rollups
        self._write_memory_map(briefs, all_rollups)

    def clear_abandoned_indexes(self) -> None:
        """Take the generated lines out of the index of each folder whose last note has gone."""
        folders_with_notes = set(map(paths.parent, self._notes))
        folders_with_pages = set(map(paths.parent, self._unlisted))
        for folder in sorted(folders_with_pages - folders_with_notes):
            if indexes := projects.indexes_of(self._workspace, folder):
                # An empty section removes the lines that were generated for it.
                self.writer.write(indexes[0], paths.stem(indexes[0]), {"Notes": {}})

    def newest_session_day(self) -> str:
        """Return the day on which the newest synced session ended, or "" if there is none."""
        days = [last_day(self._workspace.front_matter(digest)) for digest in self._digests]
        return max(filter(is_date, days), default="")

    def write_this_week(self, today: date) -> None:
        """Write the page of the open tasks that are overdue, or due within seven days."""
        due_soon = []
        for task in self._select(self._notes, "task", _UNFINISHED):
            due = self._workspace.front_matter(task).text("due")[:10]
            if is_date(due) and (date.fromisoformat(due) - today).days <= _DUE_SOON_DAYS:
                due_soon.append((due, task))
        tasks = [task for _, task in sorted(due_soon)]
        path = links.as_stored(self._workspace, self._layout.path(projects.THIS_WEEK))
        # With nothing due, an existing page is emptied, but none is created.
        if tasks or self._plan.text(path) is not None:
            sections = {"Due Soon": self.writer.lines_for(tasks)}
            self.writer.write(path, "This Week", sections, skip_hand_listed=True)

    def _digests_of(self, project: str) -> list[str]:
        """Return the digests of a project's sessions, the newest first."""
        digests = []
        for digest in self._digests:
            named_project = prose.unlinked(self._workspace.front_matter(digest).text("project"))
            if slug(named_project) == slug(project):
                digests.append(digest)
        return self._newest_first(digests)

    def _newest_first(self, notes: Sequence[str]) -> list[str]:
        def day_then_path(path: str) -> tuple[str, str]:
            return last_day(self._workspace.front_matter(path)), path

        return sorted(notes, key=day_then_path, reverse=True)

    def _select(self, notes: Sequence[str], note_type: str, statuses: Sequence[str]) -> list[str]:
        """Return the notes that have this type and one of these statuses, the newest first."""
        selected = []
        for path in notes:
            front = self._workspace.front_matter(path)
            if front.text("type") == note_type and front.text("status") in statuses:
                selected.append(path)
        return self._newest_first(selected)

    def _write_memory_map(self, briefs: list[str], rollups: list[str]) -> None:
        """Write the page that an agent reads first, which lists every brief and rollup."""
        sections = {
            "Projects": self.writer.lines_for(briefs),
            "Monthly Rollups": self.writer.lines_for(sorted(rollups, reverse=True)),
        }
        opening = "Read a project's brief first, then a month's rollup, and single notes last."
        path = self._layout.path(projects.MEMORY_MAP)
        self.writer.write(path, "Agent Memory Map", sections, opening)

    def _write_index(self, folder: str, notes: list[str]) -> str:
        """List a folder's notes in its index, and return that page's path.

        Return "" if the folder has no index and needs none. If it has several, the first gets the
        notes that no other links to.
        """
        workspace = self._workspace
        indexes = projects.indexes_of(workspace, folder)
        if not indexes:
            new_index = projects.new_index_path(folder)
            if not projects.is_missing(workspace, new_index):
                return ""
            indexes = [new_index]
        path, *other_indexes = indexes
        to_list = []
        for note in notes:
            if not any(links.links_to(workspace, index, note) for index in other_indexes):
                to_list.append(note)
        sections = {"Notes": self.writer.lines_for(to_list)}
        self.writer.write(path, paths.stem(path), sections, skip_hand_listed=True)
        return path

    def _write_brief(
        self, project: str, notes: list[str], digests: list[str], overviews: list[str]
    ) -> str:
        """Write the page that sums up a project's sessions, tasks and decisions. Return its path.

        An agent reads it first. `overviews` are the project's indexes and monthly rollups, which it
        lists as further reading.
        """
        workspace = self._workspace
        path = links.as_stored(workspace, projects.brief_path(self._layout, project))
        under_way = [note for note in notes if projects.belongs_in_brief(workspace, note)]
        blocked = self._select(under_way, "task", ["blocked"])
        in_progress = self._newest_first([task for task in under_way if task not in blocked])
        to_do = self._select(notes, "task", ["todo"])
        decisions = self._select(notes, "decision", ["accepted", "proposed"])
        beside_brief = [note for note in notes if paths.parent(note) == paths.parent(path)]
        sections = {
            "Latest Sessions": self.writer.lines_for(digests[:_SESSIONS_IN_BRIEF]),
            "In Progress": self.writer.lines_for(in_progress),
            "Blockers": self._blocker_lines(notes, blocked),
            "To Do": self.writer.lines_for(to_do[:_TASKS_IN_BRIEF]),
            "Active Decisions": self.writer.lines_for(decisions[:_DECISIONS_IN_BRIEF]),
            "Read Next": self.writer.lines_for(beside_brief + overviews),
        }
        self.writer.write(path, f"{project}: Agent Brief", sections)
        return path

    def _blocker_lines(self, notes: list[str], blocked_tasks: list[str]) -> dict[str, str]:
        """Return the lines of a brief's Blockers section, by the note that each lists.

        The unfinished tasks that list blockers come first, each with those blockers. The other
        blocked tasks and the open blocker notes follow.
        """
        lines = {}
        for task in self._select(notes, "task", _UNFINISHED):
            if blockers := self._blockers_listed_in(task):
                lines[task] = self.writer.line_for(task, detail=blockers)
        # A blocker with no status is still open.
        open_blockers = self._select(notes, "blocker", ["", "blocked"])
        for path in blocked_tasks + open_blockers[:_TASKS_IN_BRIEF]:
            if path not in lines:
                lines[path] = self.writer.line_for(path)
        return lines

    def _blockers_listed_in(self, path: str) -> str:
        """Return the items of a note's Blockers section as one short line of plain text."""
        # The headings are cached, so this spares parsing a note that has no such section.
        headings = self._workspace.note(path).headings
        if not any(heading.text.casefold() == BLOCKERS.casefold() for heading in headings):
            return ""
        note = NoteFile(path, self._workspace.masked_text(path).decode())
        blockers = "; ".join(items_of(note, BLOCKERS))
        return shorten(prose.unlinked(blockers), _MAX_BLOCKERS_LENGTH)

    def _write_rollups(self, project: str, notes: list[str], digests: list[str]) -> list[str]:
        """Write a summary page for each month of a project. Return their paths, newest first."""
        months = Months(self._workspace, self._plan.history, self._sessions, notes, digests)
        # A rollup that is there is corrected, even if its month turns out to hold no work.
        wanted_months = months.with_work() | self._months_with_rollup(project)
        rollups = []
        for month in sorted(wanted_months, reverse=True):
            sections = {"Sessions": self.writer.lines_for(months.digests_of(month))}
            for heading, states in months.sections_of(month).items():
                sections[heading] = {}
                for state in states:
                    sections[heading][state.path] = self.writer.line_for(state.path, past=state)
            path = self._layout.path(f"{projects.ROLLUPS}/{month}-{project}.md")
            self.writer.write(path, f"{project}: {month}", sections)
            rollups.append(path)
        return rollups

    def _months_with_rollup(self, project: str) -> set[str]:
        """Return the months for which the project has a file such as `2026-05-Kiln.md`."""
        months = set()
        for name in self._plan.listing(self._layout.path(projects.ROLLUPS)):
            month = name[: len("YYYY-MM")]
            if name == f"{month}-{project}.md":
                months.add(month)
        return months
