"""Which fields the page shows, under which labels, and in which order."""

from typing import Any, NamedTuple

from mnemo.extract.formats.publishable import published
from mnemo.extract.formats.store import ENTRIES, SECTIONS, Json, bindings_field

HEADER = (
    "# Decisions and changelog\n\n"
    "Rendered from the store by `mnemo generate-docs`. Change the store, not this page.\n"
)
TITLES = {SECTIONS: "## Sections", ENTRIES: "## Changelog"}
TEXT, BULLETS, IDS, PAIRS, EXAMPLES = "text", "bullets", "ids", "pairs", "examples"
DASH = "—"


class PageField(NamedTuple):
    name: str
    label: str
    shape: str
    # For a list of objects: the key that each has, and the one that it may have.
    keys: tuple[str, str] = ("", "")


FIELDS = {
    SECTIONS: (
        PageField("decision_status", "Status", TEXT),
        PageField("superseded_by", "Superseded by", TEXT),
        PageField("former_ids", "Formerly", IDS),
        PageField("intent", "Intent", TEXT),
        PageField("rationale_bullets", "Rationale", BULLETS),
        PageField("inputs_bullets", "Inputs", BULLETS),
        PageField("outputs_bullets", "Outputs", BULLETS),
        PageField("caveats_bullets", "Caveats", BULLETS),
        PageField(
            "alternatives_rejected", "Alternatives rejected", PAIRS, ("alternative", "reason")
        ),
        PageField("impact_scope", "Impact scope", IDS),
        PageField("examples", "Example", EXAMPLES, ("code", "language")),
        PageField("implementations", "Implementations", PAIRS, ("file", "symbol")),
    ),
    ENTRIES: (
        PageField("decision_summary", "Decision", TEXT),
        PageField("changes_bullets", "Changes", BULLETS),
        PageField("verification_bullets", "Verification", BULLETS),
        PageField("impact_refs", "Impact", IDS),
        PageField("carry_forward_bullets", "Carry forward", BULLETS),
    ),
}


def shown(store: Json) -> Json:
    """The part of a store that its page carries: the known fields that are not empty."""
    stored_as = {"implementations": bindings_field(store)}
    tables: Json = {}
    for table, fields in FIELDS.items():
        tables[table] = {}
        wanted = [(name, stored_as.get(name, name), keys) for name, _, _, keys in fields]
        for key, whole in store.get(table, {}).items():
            record = published(whole) if table == ENTRIES else whole
            kept = {"title": record["title"]} if table == SECTIONS and record.get("title") else {}
            for name, stored, keys in wanted:
                if value := record.get(stored):
                    kept[name] = [_known(item, *keys) for item in value] if keys[0] else value
            tables[table][key] = kept
    return tables


def _known(item: Json, required: str, optional: str) -> dict[str, Any]:
    return {required: item[required]} | ({optional: item[optional]} if item.get(optional) else {})
