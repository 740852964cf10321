"""Deciding, for each entity, which note it is and whether that is sure enough to act on."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterator, Sequence

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.core.model.similarity import NEAR_DUPLICATE_TITLE, closest, most_alike
from mnemo.features.vault.layout import casefold_nfc
from mnemo.features.vault.links import as_stored
from mnemo.features.vault.presets.sync import projects
from mnemo.features.vault.presets.sync.accepting import Acceptance
from mnemo.features.vault.presets.sync.manifest import Entity, Manifest
from mnemo.features.vault.presets.sync.names import one_line
from mnemo.features.vault.presets.sync.steps import Action, Step, projects_of
from mnemo.features.vault.presets.sync.vocabulary import (
    REFERENCE_TYPES,
    WORK_TYPES,
    is_planned,
    stated_status,
)
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.plan import Plan

# They are present in every session, so they get a note only when the work is about them.
_EVERYDAY_TOOLS = (
    "next-js react typescript biome vitest lefthook git npm pnpm bash vs-code eslint prettier"
).split()

# The reasons for which an entity is skipped.
_INCIDENTAL_TOOL = "an everyday tool gets a note only when a task or decision is about it"
_REMOVED = 'its note has since been removed or renamed; `"action": "create"` writes a new one'

_MAX_SIMILAR_TITLES = 5
_NUMBER = re.compile(r"[0-9]+")

# The types that belong to a project, each with its subfolder there.
_PROJECT_FOLDERS = {
    "task": "Tasks",
    "blocker": "Blockers",
    "decision": "Decisions",
    "research": "Research",
    "plan": "Plans",
    "meeting": "Meetings",
}
# By type, the folder for a note outside any project. The other types go to the inbox.
_SHARED_FOLDERS = {
    "task": "60 - Tasks",
    "blocker": "60 - Tasks",
    "decision": "10 - Zettelkasten/Decisions",
    "research": "10 - Zettelkasten/References",
    "plan": "60 - Tasks/Plans",
    "reference": "10 - Zettelkasten/References",
    "entity": "10 - Zettelkasten/References",
    "person": "55 - People",
}
_INBOX = "00 - Inbox"
# The types whose file names start with the session's day.
_DATED_TYPES = ("meeting", "idea")


class Reconciler:
    """Matches a manifest's entities with the vault's notes."""

    def __init__(
        self,
        plan: Plan,
        manifest: Manifest,
        was_removed: Callable[[Entity], bool],
        acceptance: Acceptance,
    ) -> None:
        """Index the vault's notes and projects by name, to match the manifest's entities with them.

        `was_removed` tells whether an entity's note was written by an earlier sync and then
        deleted, renamed or archived by a person. Such a note is not created again, unless the
        person now accepts that.
        """
        self._plan = plan
        self._layout = plan.layout
        self._manifest = manifest
        self._was_removed = was_removed
        self._acceptance = acceptance
        # Both map a slug to note paths: the first by title only, the second by title or alias.
        self._notes_by_title: defaultdict[str, set[str]] = defaultdict(set)
        self._notes_by_name: defaultdict[str, set[str]] = defaultdict(set)
        self._note_types: dict[str, str] = {}
        # The notes that this session created, now or in an earlier sync. They are never offered as
        # near matches: a session that lists two similar titles means two things.
        self._created_by_session: set[str] = set()
        self._index_existing_notes()

        project_files = plan.listing(plan.layout.path(projects.PROJECTS))
        self._known_projects = [name.removesuffix(".md") for name in project_files]
        self._projects_by_slug = {slug(name): name for name in self._known_projects}
        # Case-folded, so that a new `kiln.md` cannot overwrite `Kiln.md` on macOS or Windows.
        self._taken_paths = set(map(casefold_nfc, plan.workspace.snapshot.walk(plan.folder)))

    def _index_existing_notes(self) -> None:
        """Index the vault's notes by title and alias, to find those that a session's report names.

        Templates, raw captures and overview pages, such as a folder's index, are left out.
        """
        workspace = self._plan.workspace
        curated = workspace.files_with(Role.CURATED)
        notes = [path for path in curated if projects.is_listed(workspace, path)]
        workspace.preload(notes)
        for path in notes:
            front = workspace.front_matter(path)
            titles = (front.text("title"), front.text("name"), paths.stem(path))
            self._index_note(path, front.text("type"), titles, front.values("aliases"))
            # An earlier sync of this session created it. It is never offered as a likely duplicate,
            # since a session that reports two similar titles means two things.
            if front.text("session_id") == self._manifest.session_id:
                self._created_by_session.add(path)

    def _index_note(
        self, path: str, note_type: str, titles: Sequence[str], aliases: Sequence[str]
    ) -> None:
        """Make a note findable by its titles and aliases."""
        self._note_types[path] = note_type
        for title in titles:
            if key := slug(title):
                self._notes_by_title[key].add(path)
                self._notes_by_name[key].add(path)
        for alias in aliases:
            if key := slug(alias):
                self._notes_by_name[key].add(path)

    def is_new_project(self, project: str) -> bool:
        return project not in self._known_projects

    def similar_project(self, project: str) -> str:
        """Return the existing project that this name may be a misspelling of, or ""."""
        return closest(project, self._known_projects) or ""

    def project_name(self, written: str | None) -> str:
        """Return a project's folder name as the vault spells it, or "" if no project is meant.

        A manifest writes `cross-cutting` for work outside any project. A new project's first
        spelling is remembered, so that `Kiln` and a later `kiln` share one folder.
        """
        if not written or slug(written) in ("", "cross-cutting"):
            return ""
        return self._projects_by_slug.setdefault(slug(written), paths.portable_stem(written))

    def project_page(self, project: str) -> str:
        """Return the path of a project's main note, which need not exist yet.

        That is `Kiln/Kiln.md`, unless the vault has only a `Kiln.md` beside the project's folder.
        """
        workspace = self._plan.draft.workspace
        folder = self._layout.path(f"{projects.PROJECTS}/{project}")
        inside = as_stored(workspace, f"{folder}/{project}.md")
        beside = as_stored(workspace, f"{folder}.md")
        # A path has roles only if the vault has that file.
        if not workspace.roles(inside) and workspace.roles(beside):
            return beside
        return inside

    def note_named(self, name: str) -> str | None:
        """Return the note with this title or alias, or None unless there is exactly one."""
        notes = self._notes_by_name.get(slug(name), set())
        if len(notes) != 1:
            return None
        [note] = notes
        return note

    def steps(self, entities: Container[Entity]) -> list[Step]:
        """Decide what the sync does for these entities: create a note, update one, skip or ask.

        Steps are added for the parent plans and project pages that those notes link to. A new
        project's page comes first, so that it exists when the links to it are written.
        """
        steps = []
        for number, entity in enumerate(self._manifest.entities):
            if entity in entities:
                steps.append(self._step_for(entity, f"entities[{number}]"))
        steps += self._missing_plans([step for step in steps if step.is_applied])
        steps += self._project_pages([step for step in steps if step.is_applied])

        new_projects = []
        other_steps = []
        for step in steps:
            if step.entity.type == "project" and step.action == Action.CREATE:
                new_projects.append(step)
            else:
                other_steps.append(step)
        return new_projects + other_steps

    def _missing_plans(self, applied: list[Step]) -> Iterator[Step]:
        """Yield a step that creates a plan note for each parent of planned work that has no note.

        If an agent reports the task "Buy bricks" with `"parent": "Build a kiln"` and
        `"mode": "planning"` (its own or its session's), the plan "Build a kiln" is created. For
        work that was done rather than planned, a parent without a note is only kept as text.
        """
        for step in applied:
            child = step.entity
            if not child.parent or not is_planned(child, self._manifest.mode):
                continue
            if not self._notes_by_name.get(slug(child.parent)):
                plan = Entity(type="plan", title=child.parent, confidence=1, project=child.project)
                yield self._step_for(plan, field="parent")

    def _project_pages(self, applied: list[Step]) -> Iterator[Step]:
        """Yield a step that creates or updates the page of each project that `applied` touches.

        A project's page logs every session on it. A page that already has a step gets no second
        one.
        """
        applied_paths = {step.path for step in applied}
        for project in projects_of(applied):
            page = self.project_page(project)
            if page not in applied_paths:
                action = Action.CREATE if self._plan.text(page) is None else Action.UPDATE
                entity = Entity(type="project", title=project, confidence=1.0)
                yield Step(entity, action, page, project=project)

    def _step_for(self, entity: Entity, field: str) -> Step:
        """Decide whether to create or update an entity's note, skip it, or leave it to a person.

        `field` is the entity's place in the manifest, such as `entities[2]`, for error messages.
        """
        project = self._project_of(entity)
        path = self._default_path(entity, project)
        status = stated_status(self._layout, entity, field)
        is_accepted = self._acceptance.covers(entity)
        step = Step(entity, Action.CREATE, path, status, project, is_accepted=is_accepted)
        matches = self._targeted_note(entity, field) or self._exact_matches(step)

        # These are only proposed to a person, and never carried out.
        if entity.action in ("move", "rename", "delete"):
            return step._replace(action=Action(entity.action), candidates=matches)
        is_asked_for = entity.action or entity.target_path or is_accepted
        if self._is_incidental_tool(entity) and not is_asked_for:
            return step._replace(action=Action.SKIP, reason=_INCIDENTAL_TOOL)
        if len(matches) == 1 and self._is_sure_match(step, matches[0]):
            return step._replace(action=Action.UPDATE, path=matches[0])

        insists_on_new_note = entity.action == "create"
        if not insists_on_new_note:
            if self._was_removed(entity) and entity not in self._acceptance.new:
                return step._replace(action=Action.SKIP, reason=_REMOVED)
            candidates = matches or self._near_matches(step)
            if candidates or entity.action == "ambiguous":
                return step._replace(action=Action.AMBIGUOUS, candidates=candidates)

        step = step._replace(path=self._free_path(path))
        if step.is_applied:
            self._register_new_note(step)
        return step

    def _project_of(self, entity: Entity) -> str:
        """Return the project in whose folder the entity's note belongs, or "" if there is none.

        Notes of some types, such as people and ideas, are shared between projects.
        """
        if entity.type == "project":
            return self.project_name(entity.title)
        # Called for every type, since it remembers the first spelling of a new project.
        project = self.project_name(entity.project or self._manifest.project)
        if entity.type in _PROJECT_FOLDERS:
            return project
        return ""

    def _default_path(self, entity: Entity, project: str) -> str:
        """Return where a new note for the entity would go, whether or not that path is free."""
        if not project:
            folder = _SHARED_FOLDERS.get(entity.type, _INBOX)
        elif entity.type == "project":
            return self.project_page(project)
        else:
            folder = f"{projects.PROJECTS}/{project}/{_PROJECT_FOLDERS[entity.type]}"
        stem = paths.portable_stem(prose.title(entity.title))
        if entity.type in _DATED_TYPES:
            stem = f"{self._manifest.end_day}-{stem}"
        return self._layout.path(f"{folder}/{stem}.md")

    def _free_path(self, wanted: str) -> str:
        """Return `wanted` if it is free, or else the first free one of `X (2).md`, `X (3).md`..."""
        path = wanted
        number = 1
        while not self._is_free(path):
            number += 1
            path = f"{wanted[: -len('.md')]} ({number}).md"
        return path

    def _is_free(self, path: str) -> bool:
        """Tell whether a new note may take this path.

        No file may have it, and it must not be reserved for a generated page such as a folder's
        index.
        """
        if casefold_nfc(path) in self._taken_paths or self._plan.text(path) is not None:
            return False
        if projects.is_overview(self._layout, path):
            return False
        return casefold_nfc(path) != casefold_nfc(projects.new_index_path(paths.parent(path)))

    def _register_new_note(self, step: Step) -> None:
        """Index the note that this step creates, so that later entities of the manifest match it.

        If one of its aliases also names a note that could be the same thing, tell the user.
        """
        entity = step.entity
        for alias in entity.aliases:
            same_name = self._notes_by_name.get(slug(alias), ())
            if any(self._fits_type_and_project(step, path) for path in same_name):
                self._plan.remarks.append(
                    f"“{one_line(entity.title)}” gets its own note, "
                    f"though another is also called “{one_line(alias)}”."
                )
        self._index_note(step.path, entity.type, [entity.title], entity.aliases)
        self._created_by_session.add(step.path)
        self._taken_paths.add(casefold_nfc(step.path))

    def _is_incidental_tool(self, entity: Entity) -> bool:
        """Tell whether the entity is a tool such as git or npm that the session merely used.

        Such a tool gets no note, unless the title of a task, decision or blocker names it.
        """
        name = slug(entity.title)
        if entity.type not in ("entity", "reference") or name not in _EVERYDAY_TOOLS:
            return False
        for work in self._manifest.entities:
            # The hyphens make only whole words match.
            if work.type in WORK_TYPES and f"-{name}-" in f"-{slug(work.title)}-":
                return False
        return True

    def _targeted_note(self, entity: Entity, field: str) -> tuple[str, ...]:
        """Return `(path,)` for the existing note that the entity's `target_path` names, or `()`.

        An agent sets `target_path` to choose among ambiguous matches. One that names no note is an
        error, except with `"action": "create"`, which ignores it.
        """
        if not entity.target_path:
            return ()
        path = paths.join(self._layout.root, entity.target_path.replace("\\", "/"))
        if path is not None and path in self._note_types:
            return (path,)
        if entity.action != "create":
            raise MnemoError(f"`{field}.target_path` is not a note of this vault")
        return ()

    def _fits_type_and_project(self, step: Step, path: str) -> bool:
        """Tell whether the note at `path`, whose name matches the step's entity, may be its note.

        It must not be in another project, nor of another type: a task "Kiln" is not the decision
        "Kiln". An untyped note fits any type, and the reference types are interchangeable.
        """
        entity_type, note_type = step.entity.type, self._note_types[path]
        if entity_type == "meeting":
            # Meetings recur under one title. The path has the day, so only that day's note fits.
            return path == step.path
        note_project = projects.project_of(self._layout, path)
        if step.project and note_project and note_project != step.project:
            return False
        if note_type in ("", entity_type):
            return True
        return note_type in REFERENCE_TYPES and entity_type in REFERENCE_TYPES

    def _is_sure_match(self, step: Step, path: str) -> bool:
        """Tell whether the existing note at `path`, the only match, may be updated without asking.

        `step.entity` is what an agent reported, such as a task, and `step.path` is where a new note
        for it would go.
        """
        entity = step.entity
        # The agent chose the note by its path, which is how an ambiguity is settled.
        if entity.target_path:
            return True
        # The agent itself may report `"action": "ambiguous"`, to leave the choice to a person.
        if entity.action == "ambiguous" or self._layout.is_archived(path):
            return False
        if entity.type in WORK_TYPES and not self._note_types.get(path):
            # Many notes share a task's short title, so an untyped one must be in the right folder.
            return paths.parent(path) == paths.parent(step.path)
        return True

    def _exact_matches(self, step: Step) -> tuple[str, ...]:
        """Return the existing notes that have the name, type and project of `step.entity`.

        That is what an agent reported, such as a task. `step.path` is where a new note for it would
        go, and a match there is returned alone. Two things often share an abbreviation, so an alias
        matches a title but never another alias.
        """
        entity = step.entity
        # A project is identified by its folder, and `step.path` is already that folder's main page.
        if entity.type == "project":
            if self._plan.text(step.path) is None:
                return ()
            return (step.path,)
        same_name: set[str] = set()
        for title in (entity.title, paths.stem(step.path)):
            same_name.update(self._notes_by_name.get(slug(title), ()))
        for alias in entity.aliases:
            same_name.update(self._notes_by_title.get(slug(alias), ()))
        matches = [path for path in same_name if self._fits_type_and_project(step, path)]
        if step.path in matches:
            return (step.path,)
        return tuple(sorted(matches))

    def _near_matches(self, step: Step) -> tuple[str, ...]:
        """Return notes titled nearly like a reported item, for a person to rule out a duplicate.

        Titles that differ in a number, such as `Cone 6` and `Cone 10`, name different things. So do
        two similar titles from one session, so the notes that this session created are left out.
        """
        # A project is created regardless, and the sync's summary then asks "did you mean ...?".
        if step.entity.type == "project":
            return ()
        title = slug(step.entity.title)
        numbers = _NUMBER.findall(title)
        names = [name for name in self._notes_by_name if _NUMBER.findall(name) == numbers]
        similar_notes: set[str] = set()
        for name in most_alike(title, names, NEAR_DUPLICATE_TITLE, _MAX_SIMILAR_TITLES):
            similar_notes |= self._notes_by_name[name] - self._created_by_session
        return tuple(
            sorted(path for path in similar_notes if self._fits_type_and_project(step, path))
        )
