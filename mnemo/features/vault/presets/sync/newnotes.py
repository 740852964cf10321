"""An entity's note as it starts out: from the vault's template, or else in a plain form."""

from mnemo.features.vault.presets.sync import names
from mnemo.features.vault.presets.sync.logbook import LISTS, LOG
from mnemo.features.vault.presets.sync.manifest import Entity, Manifest
from mnemo.features.vault.presets.sync.mentions import Linker
from mnemo.features.vault.presets.sync.steps import Step
from mnemo.features.vault.presets.sync.templates import sections
from mnemo.features.vault.presets.sync.templates.library import Content, Started, Templates
from mnemo.features.vault.presets.sync.templates.placeholders import Filling, words
from mnemo.features.vault.presets.sync.vocabulary import REFERENCE_TYPES, WORK_TYPES, first_status
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from mnemo.features.vault.upkeep.plan import Plan
from mnemo.rewriting.yamltext import Value

# No template's default may stand in these. Only a session can state the first four, and no two
# notes may share an `id`.
_NO_DEFAULT = ("due", "parent", "role", "auto_extracted", "id")
_DESCRIPTION_NAMES = ("summary", "description")
_RATIONALE = "Rationale"
_ALTERNATIVES, _FILES, _GAPS = "Alternatives considered", "Files touched", "Not known"
# By heading, what else a template may call a list, in a heading or a placeholder.
_OTHER_NAMES = {_ALTERNATIVES: ("Alternatives",), _GAPS: ("Gaps",)}


def descriptions(entity: Entity) -> list[str]:
    """Return the paragraphs of an entity's summary and description."""
    return prose.paragraphs(entity.summary or "") + prose.paragraphs(entity.description or "")


def append_only_lists(entity: Entity) -> dict[str, list[str]]:
    """Return, by heading, the entity's items for the lists that sessions only ever add to."""
    lists = {
        _RATIONALE: prose.paragraphs(entity.rationale or ""),
        _ALTERNATIVES: [prose.escaped_line(text) for text in entity.alternatives_considered],
        _FILES: [prose.code(path) for path in entity.files_touched if path.strip()],
        _GAPS: [prose.escaped_line(gap) for gap in entity.gaps],
    }
    filled = {}
    for heading, items in lists.items():
        if any(items):
            filled[heading] = [item for item in items if item]
    return filled


class NoteStarter:
    """Makes the notes for a session's entities that have none, as yet without a log."""

    def __init__(
        self, plan: Plan, manifest: Manifest, linker: Linker, templates: Templates
    ) -> None:
        self._plan = plan
        self._manifest = manifest
        self._linker = linker
        self._templates = templates

    def new_note(self, step: Step, project_link: str) -> NoteFile:
        entity = step.entity
        fields = self._fields(step, project_link)
        heading = f"# {names.in_markdown(entity.title)}"
        note = self._from_template(step, heading, fields)
        if note is None:
            filled_fields = {key: value for key, value in fields.items() if value}
            body = self._linker.with_mentions_linked(_new_body(entity), step.path)
            note = NoteFile.new(self._plan.show(step.path), filled_fields, heading, body)
        if step.is_stub:
            note.set_source("auto_extracted", "true")
        return note

    def _fields(self, step: Step, project_link: str) -> dict[str, Value]:
        entity, manifest = step.entity, self._manifest
        tags: list[str] = [entity.type]
        if slug(step.project):
            tags.append(slug(step.project))
        return {
            "type": entity.type,
            "title": names.in_field(entity.title),
            "status": step.status or first_status(entity, manifest.mode),
            "created": manifest.end_day,
            "updated": manifest.end_day,
            "project": project_link,
            "tags": tags,
            "session_id": manifest.session_id,
        }

    def _from_template(self, step: Step, heading: str, fields: dict[str, Value]) -> NoteFile | None:
        """Return the note as the vault's template for its type has it, or None if there is none."""
        entity = step.entity
        own_fields = fields | dict.fromkeys(_NO_DEFAULT, "")
        # The default status of a project or a person stands, unless the session says otherwise.
        if entity.type not in WORK_TYPES and not entity.status:
            del own_fields["status"]
        template_names: list[str] = [entity.type]
        if entity.type in REFERENCE_TYPES:
            template_names.append("entity")
        fillings = self._fillings(step, str(fields["project"]))
        content = Content(heading, own_fields, fillings, (*LISTS, LOG))
        started = self._templates.start(step.path, template_names, content)
        if started is None:
            return None
        _add_unplaced_text(started, entity, fillings)
        return started.note

    def _fillings(self, step: Step, project_link: str) -> dict[str, Filling]:
        """Return, by slug, what a template's placeholders may ask for besides the fields."""
        entity = step.entity
        title = names.in_field(entity.title)
        own_name = words(title, self._plan.link(step.path, prose.label(title)))
        fillings = {
            "title": own_name,
            "name": own_name,
            "project": words(step.project, project_link),
            "project-slug": words(slug(step.project)),
            "confidence": words(f"{entity.confidence:g}"),
            "due": words(entity.due or ""),
            "parent": words(names.in_logged_field(entity.parent or "")),
            "role": words(names.in_logged_field(entity.role or "")),
        }
        described = f"{entity.summary or ''} {entity.description or ''}"
        description = Filling(" ".join(described.split()), self._linked(step, descriptions(entity)))
        fillings.update(dict.fromkeys(_DESCRIPTION_NAMES, description))
        given_items = {
            _ALTERNATIVES: entity.alternatives_considered,
            _FILES: entity.files_touched,
            _GAPS: entity.gaps,
        }
        lists = append_only_lists(entity)
        for heading in (_RATIONALE, *given_items):
            blocks = lists.get(heading, [])
            items = given_items.get(heading, [])
            text = (entity.rationale or "") if heading == _RATIONALE else "; ".join(items)
            passage = Filling(" ".join(text.split()), self._linked(step, blocks), items)
            fillings.update(dict.fromkeys(map(slug, _names_of(heading)), passage))
        return fillings

    def _linked(self, step: Step, blocks: list[str]) -> list[str]:
        return [self._linker.with_mentions_linked(block, step.path) for block in blocks]


def _names_of(heading: str) -> tuple[str, ...]:
    return (heading, *_OTHER_NAMES.get(heading, ()))


def _add_unplaced_text(started: Started, entity: Entity, fillings: dict[str, Filling]) -> None:
    """Add to a note the description and the lists that its template has no placeholder for."""
    note, filled_names = started
    if filled_names.isdisjoint(_DESCRIPTION_NAMES):
        sections.add_opening(note, fillings["summary"].blocks)
    for heading in append_only_lists(entity):
        headings = _names_of(heading)
        if filled_names.isdisjoint(map(slug, headings)):
            sections.add_list(note, headings, fillings[slug(heading)].blocks)


def _new_body(entity: Entity) -> str:
    """Return a new note's text: the entity's description or role, then a section for each list."""
    blocks = descriptions(entity)
    if not blocks:
        blocks = prose.paragraphs(entity.role or "")
    for heading, items in append_only_lists(entity).items():
        blocks.append(f"## {heading}")
        blocks.append("\n".join(f"- {item}" for item in items))
    return "\n\n".join(blocks)
