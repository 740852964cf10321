"""Reading the JSON that agents supply."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from mnemo.core.model.errors import MnemoError, RefusedError, UnreadableError
from mnemo.core.model.secrets import find_secrets
from mnemo.core.model.text import Lines, normalise
from mnemo.core.model.times import is_date
from mnemo.core.model.wording import did_you_mean
from mnemo.features.vault.attachment import load_json, load_object
from mnemo.features.vault.upkeep.moments import parse_time_or_none
from mnemo.features.vault.upkeep.naming import slug

_MAX_FAULTS_SHOWN = 5
# Our wording for some of pydantic's types of error.
_CAUSES = {"missing": "is missing", "extra_forbidden": "is not a known field"}


def require_letter_or_digit(text: str) -> str:
    """Validate a name in an agent's JSON: return it, or raise ValueError for pydantic to report.

    It needs a letter or a digit, since a file name or a key is made from those.
    """
    if not slug(text):
        raise ValueError("must hold a letter or a digit")
    return text


def _validate_iso_time(text: str) -> str:
    """Validate a time in an agent's JSON: return it, or raise ValueError for pydantic to report.

    It must be in ISO 8601, such as `2026-05-26` or `2026-05-26T14:32:00Z`.
    """
    if parse_time_or_none(text) is None:
        raise ValueError("must be an ISO 8601 time, such as 2026-05-26T14:32:00Z")
    # ISO 8601 also allows `20260526` and `2026-W22-2`, but the month and the hour are later cut
    # from the text by position.
    if not is_date(text):
        raise ValueError("must start with YYYY-MM-DD")
    return text


def _as_list(value: object) -> object:
    """Accept a lone string, or null, where the schema asks for a list."""
    if value is None:
        return []
    if isinstance(value, str):
        return [value]
    return value


# A length limit also makes pydantic refuse text that is not valid Unicode.
Text = Annotated[str, Field(max_length=100_000)]
Name = Annotated[str, Field(max_length=500), AfterValidator(require_letter_or_digit)]
Time = Annotated[str, AfterValidator(_validate_iso_time)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Names = Annotated[list[Name], BeforeValidator(_as_list)]


class Strict(BaseModel):
    # A misspelt field is an error.
    model_config = ConfigDict(extra="forbid")


Model = TypeVar("Model", bound=BaseModel)


def parse_input(model: type[Model], data: bytes, name: str) -> Model:
    """Parse JSON into `model`, or raise an error that says what is wrong with the file `name`."""
    utf8 = b""
    try:
        utf8 = normalise(data, strict=True) or b""
        # A root model may be a list.
        load = load_json if model.__pydantic_root_model__ else load_object
        return model.model_validate(load(utf8))
    except UnreadableError as error:
        line, _column = Lines(utf8).position(error.offset)
        raise MnemoError(f"{name}:{line}: {error}") from None
    except ValidationError as error:
        faults = error.errors(include_input=False)
        causes = "; ".join(map(_describe_fault, faults[:_MAX_FAULTS_SHOWN]))
        schema_hint = f"`mnemo vault schema {model.__name__.lower()}` prints the format"
        raise MnemoError(f"{name}: {causes}", _spelling_hint(faults) or schema_hint) from None


def refuse_secrets(supplied: BaseModel) -> None:
    """Raise an error if any text in an agent's input looks like a password, key or token.

    Call it before anything else: once a title has become a file name, or a tag has been respelt, a
    secret in it may no longer be recognised.
    """
    for field, text in _strings_in("", supplied.model_dump()):
        if secrets := find_secrets(text.encode()):
            # A secret's name is its kind, a space and a fingerprint.
            kind = secrets[0].name.rpartition(" ")[0]
            raise RefusedError(f"`{field}` holds what looks like a secret ({kind})")


def _strings_in(field: str, value: object) -> Iterator[tuple[str, str]]:
    """Yield every string in a JSON value, keys too, with its place, such as `tags[0]`."""
    if isinstance(value, str):
        yield field.lstrip("."), value
    elif isinstance(value, list):
        for index, item in enumerate(value):
            yield from _strings_in(f"{field}[{index}]", item)
    elif isinstance(value, dict):
        for key, item in value.items():
            yield from _strings_in(field, key)
            yield from _strings_in(f"{field}.{key}", item)


def _describe_fault(fault: Any) -> str:
    """Word one of pydantic's errors, as in "`concepts[0].title` is missing"."""
    field = ""
    for step in fault["loc"]:
        if isinstance(step, int):
            field += f"[{step}]"
        else:
            field += f".{step}"
    cause = _CAUSES.get(fault["type"], fault["msg"])
    for prefix in ("Value error, ", "Input ", "String ", "List "):
        cause = cause.removeprefix(prefix)
    if not field:
        return f"the top level {cause}"
    return f"`{field.lstrip('.')}` {cause}"


def _spelling_hint(faults: list[Any]) -> str:
    """Return "did you mean" for the first unknown field among pydantic's errors, or "".

    The candidates are the fields of all the input models.
    """
    known_fields: set[str] = set()
    for model in Strict.__subclasses__():
        known_fields.update(model.model_fields)
    for fault in faults:
        if fault["type"] == "extra_forbidden":
            unknown = str(fault["loc"][-1])
            return did_you_mean(unknown, known_fields - {unknown})
    return ""
