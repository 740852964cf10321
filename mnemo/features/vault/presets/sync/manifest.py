"""What an agent reports of a session. These models are also the published schema."""

from typing import Any, Literal, Self

from pydantic import BaseModel, Field, ModelWrapValidatorHandler, PrivateAttr, model_validator

from mnemo.features.vault.upkeep.inputs import Name, Names, Text, Texts, Time

Mode = Literal["work_log", "planning"]


class Lenient(BaseModel):
    """A model that accepts unknown fields, and remembers their names for the digest to report."""

    _unknown: list[str] = PrivateAttr(default_factory=list)

    @model_validator(mode="wrap")
    @classmethod
    def _remember_unknown(cls, given: Any, handler: ModelWrapValidatorHandler[Self]) -> Self:
        """Validate the input without its nulls, and remember the unknown keys that have a value."""
        if not isinstance(given, dict):
            return handler(given)
        # A null says nothing, whereas an empty list says that there are none.
        model = handler({key: value for key, value in given.items() if value is not None})
        model._unknown = [key for key in given if key not in cls.model_fields and given[key]]
        return model

    @property
    def unknown(self) -> list[str]:
        return self._unknown


class Entity(Lenient):
    type: Literal[
        "task",
        "decision",
        "research",
        "project",
        "person",
        "meeting",
        "reference",
        "idea",
        "blocker",
        "entity",
        "plan",
    ]
    title: Name
    confidence: float = Field(ge=0, le=1, strict=True)
    status: Text | None = Field(default=None, description="Of a task, a decision or a blocker.")
    mode: Mode | None = None
    project: Name | None = Field(default=None, description="If not the session's.")
    parent: Name | None = Field(
        default=None, description="The title of a plan that this is part of."
    )
    due: Time | None = None
    aliases: Names = []
    summary: Text | None = None
    description: Text | None = None
    role: Text | None = None
    rationale: Text | None = None
    alternatives_considered: Texts = []
    blockers: Texts = Field(default=[], description="An empty list clears those that are noted.")
    next_steps: Texts = Field(default=[], description="They replace those of older sessions.")
    files_touched: Texts = []
    gaps: Texts = []
    auto_extracted: bool = Field(default=False, description="It was only named in passing.")
    action: Literal["create", "update", "ambiguous", "move", "rename", "delete"] | None = Field(
        default=None,
        description="`create` overrides a near match. A move or deletion is only proposed.",
    )
    target_path: Text | None = Field(
        default=None, description="The existing note, to settle an ambiguity."
    )
    evidence_turn: int | None = Field(default=None, description="Where the transcript shows it.")
    match_candidates: Texts = Field(default=[], description="mnemo finds its own.")
    match_confidence: float | None = Field(default=None, description="mnemo does not use it.")


class GitCommit(BaseModel):
    sha: Text
    subject: Text = ""


class GitWork(Lenient):
    commits: list[GitCommit] = []
    files_changed: Texts = []
    uncommitted: Texts = []


class Manifest(Lenient):
    """What one session did. Fields that are not listed are named in the digest."""

    session_id: Name
    started_at: Time | None = None
    ended_at: Time
    cwd: Text | None = None
    project: Text | None = Field(default=None, description="Empty, or `cross-cutting`, for none.")
    mode: Mode = "work_log"
    summary: Text
    entities: list[Entity]
    git: GitWork | None = None

    @property
    def end_day(self) -> str:
        """The day on which the session ended, as `YYYY-MM-DD`."""
        return self.ended_at[:10]
