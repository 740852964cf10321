"""Reading the JSON that agents supply."""

from collections.abc import Iterator
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError

from mnemo.extract.formats.obsidian.attachment import load_object
from mnemo.model.errors import MnemoError, RefusedError, UnreadableError
from mnemo.model.secrets import find_secrets
from mnemo.model.text import Lines, normalise
from mnemo.model.times import is_date
from mnemo.model.wording import did_you_mean
from mnemo.presets.upkeep.moments import instant_if_any
from mnemo.presets.upkeep.naming import slug


def has_words(text: str) -> str:
    if not slug(text):
        raise ValueError("must hold a letter or a digit")
    return text


def _is_time(text: str) -> str:
    if instant_if_any(text) is None:
        raise ValueError("must be an ISO 8601 time, such as 2026-05-26T14:32:00Z")
    if not is_date(text):
        raise ValueError("must start with YYYY-MM-DD")
    return text


def _as_list(value: object) -> object:
    return [value] if isinstance(value, str) else [] if value is None else value


# A length limit also makes pydantic refuse text that is not valid Unicode.
Text = Annotated[str, Field(max_length=100_000)]
Name = Annotated[str, Field(max_length=500), AfterValidator(has_words)]
Time = Annotated[str, AfterValidator(_is_time)]
Texts = Annotated[list[Text], BeforeValidator(_as_list)]
Names = Annotated[list[Name], BeforeValidator(_as_list)]


class Strict(BaseModel):
    model_config = ConfigDict(extra="forbid")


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
            kind = found[0].name.rpartition(" ")[0]
            raise RefusedError(f"`{field}` holds what looks like a secret ({kind})")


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
    names = {name for model in Strict.__subclasses__() for name in model.model_fields}
    unknown = (str(each["loc"][-1]) for each in faults if each["type"] == "extra_forbidden")
    return next((did_you_mean(word, names - {word}) for word in unknown), "")
