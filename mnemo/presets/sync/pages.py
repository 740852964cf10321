"""The pages that let an agent read little: indexes, briefs, monthly rollups and the memory map."""

import re
from collections import defaultdict
from collections.abc import Container, Mapping, Sequence
from datetime import date

from mnemo.edit.yamltext import Value
from mnemo.extract.formats.obsidian.wikilinks import Markup
from mnemo.index.digests import is_filed_digest
from mnemo.index.scope import Role
from mnemo.index.vault import links
from mnemo.model import paths
from mnemo.model.times import is_date
from mnemo.model.wording import shorten
from mnemo.presets.sync import projects
from mnemo.presets.sync.logbook import BLOCKERS
from mnemo.presets.sync.months import Months, Standing
from mnemo.presets.sync.sessions import Sessions
from mnemo.presets.sync.standing import items_of
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import DAY, slug
from mnemo.presets.upkeep.notefile import NoteFile
from mnemo.presets.upkeep.plan import Plan

# A generated line: a labelled path, and a dot before one word. Any other is somebody's own.
_OWN_LINE = re.compile(rf"- \[\[[^\]|]+\|[^\]]+\]\] · [\w-]+(?: · {DAY})?")
_UNFINISHED = ("todo", "in_progress", "blocked")
_SESSIONS_IN_BRIEF, _DECISIONS_IN_BRIEF, _TASKS_IN_BRIEF = 5, 15, 25


def refresh_projects(
    plan: Plan, left_out: Container[str] = (), *, is_syncing: bool = False
) -> set[str]:
    """Gives the pages that the notes call for.

    After a sync, the week is that of the newest session, whichever was synced last.
    """
    pages = _Pages(plan, left_out)
    pages.refresh()
    newest = pages.newest_day() if is_syncing else ""
    pages.this_week(date.fromisoformat(newest or plan.today))
    wanted = set(pages.written)
    pages.empty_other_indexes()
    return wanted


class _Pages:
    def __init__(self, plan: Plan, left_out: Container[str]) -> None:
        self._plan, self._layout, self._workspace = plan, plan.layout, plan.workspace
        self._left_out, self._sessions = left_out, Sessions(plan.workspace)
        notes = [p for p in self._workspace.files_with(Role.CURATED) if p not in left_out]
        self._workspace.preload(notes)
        self._notes = [path for path in notes if projects.is_listed(self._workspace, path)]
        self._unlisted = set(notes).difference(self._notes)
        self.written: set[str] = set()
        self._digests = [path for path in notes if is_filed_digest(self._workspace, path)]

    def refresh(self) -> None:
        folders, members = defaultdict(list), defaultdict(list)
        for path in self._notes:
            folders[paths.parent(path)].append(path)
            members[projects.project_of(self._layout, path)].append(path)
        indexes = {folder: self._index(folder, notes) for folder, notes in folders.items()}
        briefs, rollups = [], []
        for project, notes in sorted(members.items()):
            if project:
                sessions = self._newest(
                    [d for d in self._digests if self._project(d) == slug(project)]
                )
                months = self._rollups(project, notes, sessions)
                own = [
                    index
                    for index in indexes.values()
                    if projects.project_of(self._layout, index) == project
                ]
                briefs.append(self._brief(project, notes, sessions, [*own, *months]))
                rollups += months
        sections = {"Projects": briefs, "Monthly Rollups": sorted(rollups, reverse=True)}
        opening = "Read a project's brief first, then a month's rollup, and single notes last."
        path = self._layout.path(projects.MEMORY_MAP)
        self._write(path, "Agent Memory Map", self._listed(sections), opening)

    def empty_other_indexes(self) -> None:
        """Those of the folders whose last note has gone."""
        filled = set(map(paths.parent, self._notes))
        for folder in sorted(set(map(paths.parent, self._unlisted)) - filled):
            for index in projects.indexes_of(self._workspace, folder)[:1]:
                self._write(index, paths.stem(index), {"Notes": {}})

    def newest_day(self) -> str:
        return max(filter(is_date, map(self._date, self._digests)), default="")

    def this_week(self, day: date) -> None:
        """The open tasks that are overdue, or due within seven days."""
        path = links.as_stored(self._workspace, self._layout.path(projects.THIS_WEEK))
        tasks = self._having(self._notes, "task", *_UNFINISHED)
        dues = sorted((self._workspace.front(task).text("due")[:10], task) for task in tasks)
        soon = [t for due, t in dues if is_date(due) and (date.fromisoformat(due) - day).days <= 7]
        if soon or self._plan.text(path) is not None:
            self._write(path, "This Week", self._listed({"Due Soon": soon}), once=True)

    def _project(self, digest: str) -> str:
        return slug(prose.unlinked(self._workspace.front(digest).text("project")))

    def _date(self, path: str) -> str:
        front = self._workspace.front(path)
        found = re.match(
            DAY, front.text("ended_at") or front.text("updated") or front.text("applied_at")
        )
        return found[0] if found else ""

    def _newest(self, notes: Sequence[str]) -> list[str]:
        return sorted(notes, key=lambda path: (self._date(path), path), reverse=True)

    def _having(self, notes: Sequence[str], kind: str, *statuses: str) -> list[str]:
        fronts = ((path, self._workspace.front(path)) for path in notes)
        return self._newest(
            [
                p
                for p, f in fronts
                if f.text("type") == kind and (not statuses or f.text("status") in statuses)
            ]
        )

    def _open_blockers(self, notes: Sequence[str]) -> list[str]:
        return self._having(notes, "blocker", "", "blocked")

    def _index(self, folder: str, notes: list[str]) -> str:
        """Its path, or empty where there is none and none is called for."""
        workspace, wanted = self._workspace, projects.new_index_path(folder)
        existing = projects.indexes_of(workspace, folder)
        if not existing and not projects.is_missing(workspace, wanted):
            return ""
        path = existing[0] if existing else wanted
        unlisted = [
            n for n in notes if not any(links.links_to(workspace, each, n) for each in existing[1:])
        ]
        self._write(path, paths.stem(path), self._listed({"Notes": unlisted}), once=True)
        return path

    def _brief(
        self, project: str, notes: list[str], sessions: list[str], further: list[str]
    ) -> str:
        path = links.as_stored(self._workspace, projects.brief_path(self._layout, project))
        under_way = self._newest(
            [n for n in notes if projects.belongs_in_brief(self._workspace, n)]
        )
        blocked = self._having(under_way, "task", "blocked")
        sections = {
            "Latest Sessions": sessions[:_SESSIONS_IN_BRIEF],
            "In Progress": [path for path in under_way if path not in blocked],
            "Blockers": [*blocked, *self._open_blockers(notes)[:_TASKS_IN_BRIEF]],
            "To Do": self._having(notes, "task", "todo")[:_TASKS_IN_BRIEF],
            "Active Decisions": self._having(notes, "decision", "accepted", "proposed")[
                :_DECISIONS_IN_BRIEF
            ],
            "Read Next": [*(n for n in notes if paths.parent(n) == paths.parent(path)), *further],
        }
        listed, hindered = self._listed(sections), self._hindered(notes)
        others = {note: line for note, line in listed["Blockers"].items() if note not in hindered}
        listed["Blockers"] = hindered | others
        self._write(path, f"{project}: Agent Brief", listed)
        return path

    def _hindered(self, notes: Sequence[str]) -> dict[str, str]:
        """The lines of the unfinished tasks that list blockers, each with those blockers."""
        tasks = self._having(notes, "task", *_UNFINISHED)
        return {
            task: self._line(task, detail=found)
            for task in tasks
            if (found := self._blockers(task))
        }

    def _blockers(self, path: str) -> str:
        headings = self._workspace.note(path).headings
        if not any(heading.text.casefold() == BLOCKERS.casefold() for heading in headings):
            return ""
        note = NoteFile(path, self._workspace.masked_text(path).decode())
        return shorten(prose.unlinked("; ".join(items_of(note, BLOCKERS))), 200)

    def _rollups(self, project: str, notes: list[str], sessions: list[str]) -> list[str]:
        months = Months(self._workspace, self._plan.history, self._sessions, notes, sessions)
        # A rollup that is there is corrected, even if its month turns out to hold no work.
        names = self._plan.listing(self._layout.path(projects.ROLLUPS))
        existing = {name[:7] for name in names if name[7:] == f"-{project}.md"}
        written = []
        for month in sorted(months.with_work() | existing, reverse=True):
            sections = self._listed({"Sessions": months.digests_of(month)})
            for heading, listed in months.sections_of(month).items():
                sections[heading] = {each.path: self._line(each.path, then=each) for each in listed}
            written.append(self._layout.path(f"{projects.ROLLUPS}/{month}-{project}.md"))
            self._write(written[-1], f"{project}: {month}", sections)
        return written

    def _listed(self, sections: Mapping[str, Sequence[str]]) -> dict[str, dict[str, str]]:
        """By heading, the line for each note."""
        return {
            heading: {path: self._line(path) for path in notes if path}
            for heading, notes in sections.items()
        }

    def _line(self, path: str, detail: str = "", then: Standing | None = None) -> str:
        """With `then`, the line tells how a month left the note, and not how it is now."""
        front, stem = self._workspace.front(path), paths.stem(path)
        is_derived = self._layout.is_entry_point(path) and not projects.is_listed(
            self._workspace, path
        )
        if is_derived and path not in self._digests:
            is_brief = paths.name(path) == projects.BRIEF
            words, kind = (
                (paths.name(paths.parent(path)), "brief") if is_brief else (stem, "overview")
            )
            return f"- {self._plan.link(path, prose.label(words))} · {kind}"
        status, day = (then.status, then.day) if then else (front.text("status"), self._date(path))
        state = "".join(re.findall(r"\A[\w-]+", status or front.text("type"))) or "note"
        words = prose.lead(self._workspace.masked_text(path)) if path in self._digests else ""
        words = ": ".join(filter(None, (words or front.text("title") or stem, detail)))
        link = self._plan.link(path, prose.label(words))
        return " · ".join(filter(None, (f"- {link}", state, day)))

    def _write(
        self,
        path: str,
        title: str,
        sections: Mapping[str, Mapping[str, str]],
        opening: str = "",
        *,
        once: bool = False,
    ) -> None:
        """With `once`, a note that the page's author lists anywhere on it is not listed again."""
        plan = self._plan
        self.written.add(path)
        fields: dict[str, Value] = {
            "type": projects.DERIVED_TYPE,
            "created": plan.today,
            "updated": plan.today,
            "tags": ["index"],
        }
        note = plan.open(path) or NoteFile.new(
            plan.show(path), fields, f"# {prose.line(title)}", opening
        )
        authored = "\n".join(line for line in note.lines if once and not _OWN_LINE.fullmatch(line))
        listed = {
            links.target_of(self._workspace, path, link)
            for link in Markup(authored.encode()).wikilinks()
        }
        for heading, notes in sections.items():
            lines = [
                line
                for each, line in notes.items()
                if each not in listed and each not in self._left_out and links.can_name(each)
            ]
            later = list(sections)[list(sections).index(heading) + 1 :]
            note.replace_own(heading, lines, _OWN_LINE.fullmatch, later)
            note.drop_if_empty(heading)
        plan.save(path, note, plan.today)
