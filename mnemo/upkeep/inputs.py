"""What agents supply as JSON. These models are also the published schemas."""

from collections.abc import Iterator
from datetime import datetime
from typing import Annotated, Any, Literal, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from mnemo.checks.vault.frontmatter import is_date
from mnemo.extract.attachment import load_object
from mnemo.extract.secrets import find_secrets, redacted
from mnemo.index.vault.mason import slug
from mnemo.model.errors import MnemoError, RefusedError, UnreadableError
from mnemo.model.text import Lines, normalise
from mnemo.model.wording import did_you_mean


def _has_words(text: str) -> str:
    if not slug(text):
        raise ValueError("must hold a letter or a digit")
    return text


def _is_time(text: str) -> str:
    try:
        datetime.fromisoformat(text)
    except ValueError:
        raise ValueError("must be an ISO 8601 time, such as 2026-05-26T14:32:00Z") from None
    if not is_date(text):
        raise ValueError("must start with YYYY-MM-DD")
    return text


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else [] if value is None else value


# A length limit also makes pydantic refuse text that is not valid Unicode.
Text = Annotated[str, Field(max_length=100_000)]
Name = Annotated[str, Field(max_length=500), AfterValidator(_has_words)]
Time = Annotated[str, AfterValidator(_is_time)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Names = Annotated[list[Name], BeforeValidator(_as_list)]


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


class Conflict(_Strict):
    point: Name = Field(description="A key point that the page has now.")
    claim: Name = Field(description="What the day's captures say instead.")
    supersedes: bool = Field(default=False, description="The claim replaces the point on purpose.")


class Concept(_Strict):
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


class Synthesis(_Strict):
    tag: Name
    pattern: Annotated[Text, AfterValidator(_has_words)]
    evidence: dict[Name, Text] = Field(
        default={}, description="By concept; by default, all with the tag."
    )
    implications: Texts = []


class Context(_Strict):
    focus: Text = ""
    open_decisions: Texts = []
    active_threads: Texts = []


class Extraction(_Strict):
    """The lasting knowledge in one day's captures."""

    hash: str | None = Field(
        default=None, description="The day's hash; refused if the day has grown since."
    )
    concepts: list[Concept]
    syntheses: list[Synthesis] = []
    context: Context | None = None


Mode = Literal["work_log", "planning"]


class Entity(BaseModel):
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
    blockers: Texts = []
    next_steps: Texts = []
    files_touched: Texts = []
    gaps: Texts = []
    action: Literal["create", "update", "ambiguous", "move", "rename", "delete"] | None = Field(
        default=None,
        description="`create` overrides a near match. A move or deletion is only proposed.",
    )
    target_path: Text | None = Field(
        default=None, description="The existing note, to settle an ambiguity."
    )


class GitCommit(BaseModel):
    sha: Text
    subject: Text = ""


class GitWork(BaseModel):
    commits: list[GitCommit] = []


class Manifest(BaseModel):
    """What one session did. Fields that are not listed are ignored."""

    session_id: Name
    started_at: Time | None = None
    ended_at: Time
    project: Text | None = Field(default=None, description="Empty, or `cross-cutting`, for none.")
    mode: Mode = "work_log"
    summary: Text
    entities: list[Entity]
    git: GitWork | None = None


SCHEMAS: dict[str, type[BaseModel]] = {"extraction": Extraction, "manifest": Manifest}
Model = TypeVar("Model", bound=BaseModel)


def parse_input(model: type[Model], data: bytes, name: str) -> Model:
    utf8 = b""
    try:
        utf8 = normalise(data) or b""
        return model.model_validate(load_object(utf8))
    except UnreadableError as error:
        raise MnemoError(f"{name}:{Lines(utf8).position(error.offset)[0]}: {error}") from None
    except ValidationError as error:
        faults = error.errors(include_input=False)
        hint = (
            _spelling(faults) or f"`mnemo vault schema {model.__name__.lower()}` prints the format"
        )
        raise MnemoError(f"{name}: {'; '.join(map(_describe, faults[:5]))}", hint) from None


def refuse_secrets(supplied: BaseModel) -> None:
    """Before anything else, since a title becomes a file name and a tag is respelt."""
    for field, text in _texts("", supplied.model_dump()):
        if found := find_secrets(text.encode()):
            kind = found[0].text.rpartition(" ")[0]
            raise RefusedError(f"`{redacted(field)}` holds what looks like a secret ({kind})")


def _texts(field: str, value: object) -> Iterator[tuple[str, str]]:
    if isinstance(value, str):
        yield field.lstrip("."), value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _texts(f"{field}[{index}]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from (*_texts(field, key), *_texts(f"{field}.{key}", item))


def _describe(fault: Any) -> str:
    field = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in fault["loc"])
    known = {"missing": "is missing", "extra_forbidden": "is not a known field"}
    cause = known.get(fault["type"]) or fault["msg"].removeprefix("Value error, ")
    return f"`{field.lstrip('.')}` {cause.removeprefix('Input ').removeprefix('String ')}"


def _spelling(faults: list[Any]) -> str:
    names = {name for model in _Strict.__subclasses__() for name in model.model_fields}
    unknown = (str(each["loc"][-1]) for each in faults if each["type"] == "extra_forbidden")
    return next((did_you_mean(word, names - {word}) for word in unknown), "")
