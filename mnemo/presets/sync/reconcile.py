"""Deciding, for each entity, which note it is and whether that is sure enough to act on."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from difflib import get_close_matches
from itertools import count
from typing import NamedTuple

from mnemo.index.layout import fold
from mnemo.index.scope import Role
from mnemo.index.vault.links import as_stored
from mnemo.model import paths
from mnemo.model.errors import MnemoError
from mnemo.model.wording import closest
from mnemo.presets.sync import projects
from mnemo.presets.sync.manifest import Entity, Manifest
from mnemo.presets.sync.vocabulary import stated_status
from mnemo.presets.upkeep import prose
from mnemo.presets.upkeep.naming import slug
from mnemo.presets.upkeep.plan import Plan

CREATE, UPDATE, AMBIGUOUS, SKIP = "create", "update", "ambiguous", "skip"
# A note is updated, but its other fields wait for review.
HOLD_FIELDS = "change"
# The confidence that each action needs. No other action is ever applied.
THRESHOLDS = {CREATE: 0.75, UPDATE: 0.60}
FIELD_THRESHOLD = 0.85
_STUB_THRESHOLD = 0.50
# They are present in every session, so they get a note only when the work is about them.
_TOOLCHAIN = (
    "next-js react typescript biome vitest lefthook git npm pnpm bash vs-code eslint prettier"
)
_MERE_TOOL = "an everyday tool gets a note only when a task or decision is about it"
_REMOVED = 'its note has since been removed or renamed; `"action": "create"` writes a new one'
_NEAR = 0.85
_REFERENCES, _INBOX = "10 - Zettelkasten/References", "00 - Inbox"
# By type: its folder within a project, if it belongs to one, and its folder otherwise.
_FOLDERS = {
    "task": ("Tasks", "60 - Tasks"),
    "blocker": ("Blockers", "60 - Tasks"),
    "decision": ("Decisions", "10 - Zettelkasten/Decisions"),
    "research": ("Research", _REFERENCES),
    "plan": ("Plans", "60 - Tasks/Plans"),
    "meeting": ("Meetings", _INBOX),
    "reference": ("", _REFERENCES),
    "entity": ("", _REFERENCES),
    "person": ("", "55 - People"),
    "idea": ("", _INBOX),
}
_DATED = ("meeting", "idea")
_INTERCHANGEABLE = {"research", "reference", "entity"}


class Step(NamedTuple):
    entity: Entity
    action: str
    path: str
    status: str = ""
    project: str = ""
    candidates: tuple[str, ...] = ()
    # Why it is skipped.
    reason: str = ""

    @property
    def is_applied(self) -> bool:
        return self.is_stub or self.entity.confidence >= THRESHOLDS.get(self.action, 2)

    @property
    def is_stub(self) -> bool:
        """A thing that was named in passing gets a small note, so that links can reach it."""
        entity = self.entity
        is_unsure = entity.confidence < THRESHOLDS[CREATE] and entity.type == "entity"
        is_wanted = (is_unsure or entity.auto_extracted) and entity.confidence >= _STUB_THRESHOLD
        return self.action == CREATE and is_wanted and entity.type in _INTERCHANGEABLE


class Reconciler:
    def __init__(
        self, plan: Plan, manifest: Manifest, was_removed: Callable[[Entity], bool]
    ) -> None:
        """`was_removed` tells whether a person removed its note after this session."""
        self._plan, self._layout, self._manifest = plan, plan.layout, manifest
        self._was_removed = was_removed
        self._titled: defaultdict[str, set[str]] = defaultdict(set)
        self._named: defaultdict[str, set[str]] = defaultdict(set)
        self._types: dict[str, str] = {}
        # What this session wrote was told apart by its author, however alike the titles are.
        self._own: set[str] = set()
        workspace = plan.workspace
        notes = [p for p in workspace.files_with(Role.CURATED) if projects.is_listed(workspace, p)]
        workspace.preload(notes)
        for path in notes:
            front = workspace.front(path)
            titles = (front.text("title"), front.text("name"), paths.stem(path))
            self._add(path, front.text("type"), titles, front.values("aliases"))
            if front.text("session_id") == manifest.session_id:
                self._own.add(path)
        listed = plan.listing(plan.layout.path(projects.PROJECTS))
        self._known_projects = [name.removesuffix(".md") for name in listed]
        self._projects = {slug(name): name for name in self._known_projects}
        self._folded = {fold(path) for path in workspace.snapshot.walk(plan.folder)}

    def _add(self, path: str, kind: str, titles: Sequence[str], aliases: Sequence[str]) -> None:
        self._types[path] = kind
        for name in filter(slug, titles):
            self._titled[slug(name)].add(path)
        for name in filter(slug, (*titles, *aliases)):
            self._named[slug(name)].add(path)

    def is_new_project(self, project: str) -> bool:
        return project not in self._known_projects

    def project_like(self, project: str) -> str:
        return closest(project, self._known_projects) or ""

    def project(self, written: str | None) -> str:
        """The project's folder name, as the vault spells it."""
        key = slug(written or "")
        if key in ("", "cross-cutting"):
            return ""
        return self._projects.setdefault(key, paths.portable_stem(written or ""))

    def project_page(self, project: str) -> str:
        """In the project's folder, unless the vault has it beside that."""
        workspace, folder = (
            self._plan.draft.workspace,
            self._layout.path(f"{projects.PROJECTS}/{project}"),
        )
        options = [
            as_stored(workspace, path) for path in (f"{folder}/{project}.md", f"{folder}.md")
        ]
        return next(filter(workspace.roles, options), options[0])

    def steps(self) -> list[Step]:
        """A new project's page comes first, since its notes link to it."""
        found = [
            self._step(each, f"entities[{n}]") for n, each in enumerate(self._manifest.entities)
        ]
        found += self._missing_plans([step for step in found if step.is_applied])
        applied = [step for step in found if step.is_applied]
        for project in dict.fromkeys(step.project for step in applied if step.project):
            page = self.project_page(project)
            if page not in (step.path for step in applied):
                action = UPDATE if self._plan.text(page) is not None else CREATE
                entity = Entity(type="project", title=project, confidence=1.0)
                found.append(Step(entity, action, page, project=project))
        return sorted(
            found, key=lambda step: (step.entity.type, step.action) != ("project", CREATE)
        )

    def _missing_plans(self, applied: list[Step]) -> Iterator[Step]:
        """While planning, a parent that has no note yet is a new plan."""
        for child in (step.entity for step in applied):
            is_planned = (child.mode or self._manifest.mode) == "planning"
            if child.parent and is_planned and not self._named.get(slug(child.parent)):
                entity = Entity(
                    type="plan", title=child.parent, confidence=1, project=child.project
                )
                yield self._step(entity, "parent")

    def _is_mere_tool(self, entity: Entity) -> bool:
        name = slug(entity.title)
        work = (e for e in self._manifest.entities if e.type in ("task", "decision", "blocker"))
        is_tool = entity.type in ("entity", "reference") and name in _TOOLCHAIN.split()
        return is_tool and not any(f"-{name}-" in f"-{slug(each.title)}-" for each in work)

    def note_named(self, title: str) -> str | None:
        found = self._named.get(slug(title), set())
        return next(iter(found)) if len(found) == 1 else None

    def _step(self, entity: Entity, field: str) -> Step:
        is_project = entity.type == "project"
        project = self.project(
            entity.title if is_project else entity.project or self._manifest.project
        )
        project = project if is_project or _FOLDERS[entity.type][0] else ""
        home = self.project_page(project) if is_project and project else self._home(entity, project)
        step = Step(entity, CREATE, home, stated_status(self._layout, entity, field), project)
        exact = self._given(entity, field) or self._exact(step)
        if entity.action in ("move", "rename", "delete"):
            return step._replace(action=entity.action, candidates=exact)
        if self._is_mere_tool(entity) and not (entity.action or entity.target_path):
            return step._replace(action=SKIP, reason=_MERE_TOOL)
        is_sure = entity.target_path or (
            exact and entity.action != AMBIGUOUS and self._is_surely(step, exact[0])
        )
        if len(exact) == 1 and is_sure:
            return step._replace(action=UPDATE, path=exact[0])
        if entity.action != CREATE and self._was_removed(entity):
            return step._replace(action=SKIP, reason=_REMOVED)
        candidates = exact or self._near(step)
        if (candidates and entity.action != CREATE) or entity.action == AMBIGUOUS:
            return step._replace(action=AMBIGUOUS, candidates=candidates)
        options = (f"{home[:-3]}{f' ({n})' * (n > 1)}.md" for n in count(1))
        free = (p for p in options if fold(p) not in self._folded and self._plan.text(p) is None)
        step = step._replace(path=next(p for p in free if not self._is_reserved(p)))
        if step.is_applied:
            self._remark_on_shared_aliases(step)
            self._add(step.path, entity.type, [entity.title], entity.aliases)
            self._own.add(step.path)
            self._folded.add(fold(step.path))
        return step

    def _remark_on_shared_aliases(self, step: Step) -> None:
        for alias in step.entity.aliases:
            if any(self._fits(step, path) for path in self._named.get(slug(alias), ())):
                self._plan.remarks.append(
                    f"“{prose.title(step.entity.title)}” gets its own note, "
                    f"though another is also called “{prose.title(alias)}”."
                )

    def _is_reserved(self, path: str) -> bool:
        index = projects.new_index_path(paths.parent(path))
        return projects.is_overview(self._layout, path) or fold(path) == fold(index)

    def _home(self, entity: Entity, project: str) -> str:
        inner, outer = _FOLDERS.get(entity.type, ("", _INBOX))
        folder = f"{projects.PROJECTS}/{project}/{inner}" if project and inner else outer
        day = f"{self._manifest.ended_at[:10]}-" if entity.type in _DATED else ""
        return self._layout.path(
            f"{folder}/{day}{paths.portable_stem(prose.title(entity.title))}.md"
        )

    def _given(self, entity: Entity, field: str) -> tuple[str, ...]:
        """A `target_path` settles which note is meant. It never places a new one."""
        if not entity.target_path:
            return ()
        found = paths.join(self._layout.root, entity.target_path.replace("\\", "/"))
        if found in self._types:
            return (str(found),)
        if entity.action != CREATE:
            raise MnemoError(f"`{field}.target_path` is not a note of this vault")
        return ()

    def _fits(self, step: Step, path: str) -> bool:
        kind, known = step.entity.type, self._types[path]
        if kind == "meeting":
            # Meetings recur under one title.
            return path == step.path
        elsewhere = projects.project_of(self._layout, path) not in ("", step.project)
        if step.project and elsewhere:
            return False
        return known in ("", kind) or {known, kind} <= _INTERCHANGEABLE

    def _is_surely(self, step: Step, path: str) -> bool:
        """Many notes share a task's short title, so it takes more than the name."""
        if self._layout.is_archived(path):
            return False
        is_work = step.entity.type in ("task", "decision", "blocker")
        return (
            bool(self._types.get(path))
            or not is_work
            or paths.parent(path) == paths.parent(step.path)
        )

    def _exact(self, step: Step) -> tuple[str, ...]:
        """Two things often share an abbreviation, so one of the two names must be a title."""
        titles = (step.entity.title, paths.stem(step.path))
        named = [self._named.get(slug(title), ()) for title in titles]
        named += (self._titled.get(slug(alias), ()) for alias in step.entity.aliases)
        found = {path for each in named for path in each if self._fits(step, path)}
        if step.entity.type == "project":
            return (step.path,) if self._plan.text(step.path) is not None else ()
        return (step.path,) if step.path in found else tuple(sorted(found))

    def _near(self, step: Step) -> tuple[str, ...]:
        """Titles that differ in a number name different things."""
        key = slug(step.entity.title)
        digits = re.findall(r"[0-9]+", key)
        alike = (name for name in self._named if re.findall(r"[0-9]+", name) == digits)
        names = (
            get_close_matches(key, list(alike), 5, _NEAR) if step.entity.type != "project" else ()
        )
        found = {path for name in names for path in self._named[name] - self._own}
        return tuple(sorted(path for path in found if self._fits(step, path)))
