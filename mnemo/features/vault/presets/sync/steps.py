"""What a sync does about one entity, and how confident its manifest must be for that."""

from enum import StrEnum
from typing import NamedTuple

from mnemo.features.vault.presets.sync.manifest import Entity
from mnemo.features.vault.presets.sync.vocabulary import REFERENCE_TYPES


class Action(StrEnum):
    """The values are the words that digests and `--json` show."""

    CREATE = "create"
    UPDATE = "update"
    AMBIGUOUS = "ambiguous"
    SKIP = "skip"
    # A note is updated, but its other fields wait for review.
    HOLD_FIELDS = "change"
    # A manifest can only propose these.
    MOVE = "move"
    RENAME = "rename"
    DELETE = "delete"


# The confidence that each action needs. No other action is ever applied.
THRESHOLDS = {Action.CREATE: 0.75, Action.UPDATE: 0.60}
# The confidence that it takes to change an existing note's aliases, parent, due date or role.
FIELD_THRESHOLD = 0.85
_STUB_THRESHOLD = 0.50


class Step(NamedTuple):
    """An entity, the path of its note, and what is to be done with that note."""

    entity: Entity
    action: Action
    path: str
    status: str = ""
    project: str = ""
    # The existing notes that the entity may be.
    candidates: tuple[str, ...] = ()
    # Why it is skipped.
    reason: str = ""
    # A person has approved it, so it needs no confidence.
    is_accepted: bool = False

    @property
    def is_applied(self) -> bool:
        """Whether the sync carries out this step, rather than leaving it to a person."""
        if self.action not in THRESHOLDS:
            return False
        return self.is_accepted or self.is_stub or self.entity.confidence >= THRESHOLDS[self.action]

    @property
    def may_change_fields(self) -> bool:
        """Whether the step may change an existing note's aliases, parent, due date or role."""
        return self.is_accepted or self.entity.confidence >= FIELD_THRESHOLD

    @property
    def is_stub(self) -> bool:
        """Whether the step creates a small note for a thing that was only named in passing.

        The manifest marks it `auto_extracted`, or gives a plain `entity` too little confidence for
        a full note. A stub needs less confidence, since it only gives links a target.
        """
        entity = self.entity
        if self.action != Action.CREATE or entity.type not in REFERENCE_TYPES:
            return False
        if entity.confidence < _STUB_THRESHOLD:
            return False
        if entity.auto_extracted:
            return True
        return entity.type == "entity" and entity.confidence < THRESHOLDS[Action.CREATE]


def projects_of(steps: list[Step]) -> list[str]:
    """Return the projects that the steps belong to, each once, in order of appearance."""
    return list(dict.fromkeys(step.project for step in steps if step.project))
