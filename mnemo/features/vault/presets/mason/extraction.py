"""What an agent extracts from a day. These models are also the published schema."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from mnemo.features.vault.upkeep.inputs import (
    Name,
    Names,
    Strict,
    Text,
    Texts,
    require_letter_or_digit,
)

_Statement = Annotated[Text, AfterValidator(require_letter_or_digit)]


class Conflict(Strict):
    point: Text = Field(description="A key point, as the briefing shows it.")
    claim: _Statement = Field(description="What the day's captures say instead.")
    supersedes: bool = Field(default=False, description="The claim replaces the point on purpose.")


class Concept(Strict):
    title: Name = Field(description="Merged into the page that has this slug, title or alias.")
    summary: Text = Field(default="", description="The page's opening. A new concept needs one.")
    key_points: Texts = []
    details: Texts = []
    tags: Names = []
    aliases: Names = []
    confidence: Literal["low", "medium", "high"] = "medium"
    sources: Texts = Field(
        default=[], description="Chunks such as `001.md`; by default, those that name it."
    )
    related: Names = Field(default=[], description="The titles of other concepts.")
    contradictions: list[Conflict] = []


class Synthesis(Strict):
    tag: Name
    pattern: _Statement
    evidence: dict[Name, Text] = Field(
        default={}, description="By concept; by default, all with the tag."
    )
    implications: Texts = []


class Context(Strict):
    focus: Text = ""
    open_decisions: Texts = []
    active_threads: Texts = []


class Extraction(Strict):
    """The lasting knowledge in one day's captures."""

    hash: str | None = Field(
        default=None, description="The day's hash; refused if the day has grown since."
    )
    concepts: list[Concept]
    syntheses: list[Synthesis] = []
    context: Context | None = None
