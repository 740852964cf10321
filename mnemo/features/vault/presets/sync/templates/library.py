"""Choosing the vault's template for a new note, and making the note from it."""

from collections import defaultdict
from collections.abc import Callable, Container, Mapping, Sequence
from typing import NamedTuple

from mnemo.core.model import paths
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.roles import Role
from mnemo.features.vault.presets.sync import projects
from mnemo.features.vault.presets.sync.logbook import LOG
from mnemo.features.vault.presets.sync.templates import sections
from mnemo.features.vault.presets.sync.templates.body import BodyFiller
from mnemo.features.vault.presets.sync.templates.dead_links import without_dead_links
from mnemo.features.vault.presets.sync.templates.fields import conform, filled_front_matter
from mnemo.features.vault.presets.sync.templates.placeholders import Filling, Marked, quoted, words
from mnemo.features.vault.upkeep.naming import words_of
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.formats.markdown.frontmatter import front_matter_span
from mnemo.rewriting.yamltext import Value

# The words of a template's file name that do not say what it is for.
_FILLER_WORDS = ("template", "tpl", "new")


class Content(NamedTuple):
    """What a sync has to say in a new note."""

    heading: str
    # The fields that the sync decides, even where it leaves them empty. Each fills a placeholder.
    fields: Mapping[str, Value]
    # By slug, what fills the other placeholders.
    fillings: Mapping[str, Filling]
    # The headings of the sections that later syncs read.
    sections: Sequence[str]


class Started(NamedTuple):
    note: NoteFile
    # The placeholders in its text that were filled, by slug.
    filled_names: set[str]


class Templates:
    """The vault's templates, for one session's new notes."""

    def __init__(self, plan: Plan, ended_at: str) -> None:
        self._plan = plan
        self._ended_at = ended_at
        # A template's home is the project whose folder holds it, or "".
        self._by_home_and_name: defaultdict[tuple[str, str], list[str]] = defaultdict(list)
        workspace = plan.draft.workspace
        # No template is curated, which rules out most notes at no cost.
        for path in set(workspace.files_with(Role.NOTE)) - set(workspace.files_with(Role.CURATED)):
            if plan.layout.is_template(path) and not plan.layout.is_archived(path):
                home = projects.project_of(plan.layout, path)
                self._by_home_and_name[home, _name_of(path)].append(path)
        # By note that was started here, its template, and a test for that template's links.
        self._origins: dict[str, tuple[str, Callable[[str], bool]]] = {}

    def start(self, path: str, names: Sequence[str], content: Content) -> Started | None:
        """Start a note from the first template that has one of these names, such as `task`.

        Return None if there is none, or if it cannot be used, which a remark then explains.
        """
        template = self._choose(names, projects.project_of(self._plan.layout, path))
        if template is None:
            return None
        try:
            started = self._fill(template, path, content)
        except MnemoError as error:
            self._remark(f"Did not follow the template {self._plan.show(template)}: {error}.")
            return None
        text = started.note.text
        agents_words = ""
        for filling in content.fillings.values():
            agents_words += " ".join(filling.blocks)

        def is_from_template(target: str) -> bool:
            return target in text and f"[[{target}" not in agents_words

        self._origins[path] = template, is_from_template
        return started

    def _choose(self, names: Sequence[str], project: str) -> str | None:
        """Return the template to follow. One in a project's folder serves only that project."""
        for name in names:
            for home in (project, ""):
                found = self._by_home_and_name[home, name]
                if len(found) > 1:
                    shown = " and ".join(map(self._plan.show, sorted(found)))
                    self._remark(f"Followed no template for “{name}”, since {shown} each fit.")
                    return None
                if found:
                    return found[0]
        return None

    def _fill(self, template: str, path: str, content: Content) -> Started:
        fillings = {}
        for key, value in content.fields.items():
            if isinstance(value, str):
                fillings[key.replace("_", "-")] = words(value)
        fillings.update(content.fillings)
        marked = Marked(self._plan.text(template) or "", fillings, self._ended_at)
        utf8 = marked.text.encode()
        span = front_matter_span(utf8)
        body_start = span.body if span else 0
        header = filled_front_matter(utf8[:body_start].decode(), marked, content.fields)
        filler = BodyFiller(marked, content.heading)
        body = filler.fill(utf8[body_start:].decode())

        note = NoteFile.new(self._plan.show(path), {}, header, body or content.heading)
        for note_type in self._plan.layout.types_of(path, note.front_matter):
            conform(note, note_type, content.fields, marked)
        for heading in content.sections:
            sections.take_over(note, heading, marked)
        note.text = note.text.rstrip("\n") + "\n"
        # This raises if nothing could be added below the template's text.
        NoteFile("it", note.text).ensure_section(LOG)
        self._report(template, marked.changes)
        return Started(note, filler.filled_names)

    def _report(self, template: str, changes: Sequence[str]) -> None:
        """Tell the user what a note does not keep of its template."""
        if changes:
            listed = "; ".join(dict.fromkeys(changes))
            self._remark(f"From the template {self._plan.show(template)}: {listed}.")

    def _remark(self, remark: str) -> None:
        if remark not in self._plan.remarks:
            self._plan.remarks.append(remark)

    def unlink_dead_links(self, left_out: Container[str]) -> None:
        """Make words of the templates' links that lead nowhere, once all the notes are planned."""
        plan = self._plan
        texts = {}
        for path, (template, is_from_template) in self._origins.items():
            # A note that was only previewed is not planned.
            if path in plan.draft.writes:
                texts[path], dead = without_dead_links(plan, path, is_from_template, left_out)
                self._report(template, [f"unlinked the dead {quoted(link)}" for link in dead])
        # A write drops the plan's workspace, so all the reading comes first.
        for path, text in texts.items():
            plan.write(path, text)


def _name_of(template: str) -> str:
    """Return what a template is for: `01 Task Template.md` and `tasks.md` give `task`."""
    kept = [word for word in words_of(paths.stem(template)) if word not in _FILLER_WORDS]
    name = "-".join(word for word in kept if not word.isdigit())
    return "person" if name == "people" else name.removesuffix("s")
