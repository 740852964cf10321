"""Which fields the page shows, under which labels, and in which order."""

from typing import Literal, NamedTuple

from mnemo.features.store.loading import ENTRIES, SECTIONS, Json, bindings_field
from mnemo.features.store.publishable import published

HEADER = (
    "# Decisions and changelog\n\n"
    "Rendered from the store by `mnemo generate-docs`. Change the store, not this page.\n"
)
TITLES = {SECTIONS: "## Sections", ENTRIES: "## Changelog"}
DASH = "—"


# How the page writes a field's value. Not an enum, whose look-ups would slow a large page down.
Shape = Literal[
    "text",  # On the line of its label.
    "bullets",  # A bullet for each string.
    "ids",  # `§a, §b` on the line of its label.
    "pairs",  # A bullet `first — second` for each object.
    "examples",  # A label and a fenced block for each object.
]


class PageField(NamedTuple):
    name: str
    label: str
    shape: Shape
    # For a list of objects: the key that each has, and the one that it may have.
    required_key: str = ""
    optional_key: str = ""


FIELDS = {
    SECTIONS: (
        PageField("decision_status", "Status", "text"),
        PageField("superseded_by", "Superseded by", "text"),
        PageField("former_ids", "Formerly", "ids"),
        PageField("intent", "Intent", "text"),
        PageField("rationale_bullets", "Rationale", "bullets"),
        PageField("inputs_bullets", "Inputs", "bullets"),
        PageField("outputs_bullets", "Outputs", "bullets"),
        PageField("caveats_bullets", "Caveats", "bullets"),
        PageField(
            "alternatives_rejected", "Alternatives rejected", "pairs", "alternative", "reason"
        ),
        PageField("impact_scope", "Impact scope", "ids"),
        PageField("examples", "Example", "examples", "code", "language"),
        PageField("implementations", "Implementations", "pairs", "file", "symbol"),
    ),
    ENTRIES: (
        PageField("decision_summary", "Decision", "text"),
        PageField("changes_bullets", "Changes", "bullets"),
        PageField("verification_bullets", "Verification", "bullets"),
        PageField("impact_refs", "Impact", "ids"),
        PageField("carry_forward_bullets", "Carry forward", "bullets"),
    ),
}


def shown(store: Json) -> Json:
    """Return the store's sections and entries, reduced to what its Markdown page shows.

    That is the known fields that are not empty, without redacted text.
    """
    # The page's `implementations` field has the key `bindings` in stores of newer schemas.
    stored_as = {"implementations": bindings_field(store)}
    sections = {}
    for key, record in store.get(SECTIONS, {}).items():
        title = {"title": record["title"]} if record.get("title") else {}
        sections[key] = title | _shown_fields(record, FIELDS[SECTIONS], stored_as)
    entries = {}
    for key, record in store.get(ENTRIES, {}).items():
        entries[key] = _shown_fields(published(record), FIELDS[ENTRIES], stored_as)
    return {SECTIONS: sections, ENTRIES: entries}


def _shown_fields(record: Json, fields: tuple[PageField, ...], stored_as: dict[str, str]) -> Json:
    """Return the record with only those of the page's `fields` that are not empty in it.

    `stored_as` maps a field's name to its key in the record where the two differ, as with
    `implementations`, which newer stores call `bindings`.
    """
    kept = {}
    for field in fields:
        name = field.name
        value = record.get(stored_as.get(name, name))
        if not value:
            continue
        # Only a list of objects has a required key. Their unknown keys are dropped too.
        if field.required_key:
            value = [_shown_keys(item, field) for item in value]
        kept[name] = value
    return kept


def _shown_keys(item: Json, field: PageField) -> Json:
    """Reduce one object of a field's list to the keys that the page shows."""
    return field_object(field, item[field.required_key], item.get(field.optional_key))


def field_object(field: PageField, required: str, optional: str | None) -> Json:
    """Make one object of a field's list, such as a binding from a file and perhaps a symbol."""
    item = {field.required_key: required}
    if optional:
        item[field.optional_key] = optional
    return item
