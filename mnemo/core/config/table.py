"""Typed, strict access to one TOML table."""

from collections.abc import Iterator, Sequence
from typing import Any, NoReturn, TypeVar

from mnemo.core.model.errors import ConfigError
from mnemo.core.model.wording import did_you_mean

T = TypeVar("T")
Choice = TypeVar("Choice", bound=str)

_TYPE_NAMES: dict[type, str] = {
    str: "a string",
    bool: "true or false",
    int: "a whole number",
    float: "a number",
    list: "a list",
    dict: "a table",
}


class Table:
    """Remembers which keys were asked for, so that `finish` can refuse the others."""

    def __init__(self, values: dict[str, Any], file: str, name: str = "") -> None:
        self.values = values
        self._file = file
        self._name = name
        self._known: set[str] = set()
        self._children: list[Table] = []

    def __contains__(self, key: str) -> bool:
        self._known.add(key)
        return key in self.values

    def label(self, key: str) -> str:
        return f"{self._name}.{key}" if self._name else key

    def fail(self, message: str, hint: str = "") -> NoReturn:
        raise ConfigError(message, hint, path=self._file)

    def get(self, key: str, kind: type[T], default: T) -> T:
        return self._typed(key, self.values[key], kind) if key in self else default

    def required(self, key: str) -> str:
        self.require(key)
        value = self.get(key, str, "")
        if not value.strip():
            self.fail(f"`{self.label(key)}` must not be empty")
        return value

    def require(self, key: str) -> None:
        if key in self:
            return
        for other in self.values.keys() - self._known:
            if hint := did_you_mean(other, [key]):
                self.fail(f"unknown key `{self.label(other)}`", hint)
        self.fail(f"`{self.label(key)}` is missing")

    def strings(self, key: str, default: tuple[str, ...] = ()) -> tuple[str, ...]:
        if key not in self:
            return default
        value = self.values[key]
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            hint = f'write {key} = ["{value}"]' if isinstance(value, str) else ""
            self.fail(f"`{self.label(key)}` must be a list of strings", hint)
        return tuple(value)

    def positive(self, key: str, default: float) -> float:
        value = self.values[key] if key in self else default
        if type(value) not in (int, float) or not 0 < value < float("inf"):
            self.fail(f"`{self.label(key)}` must be a number above 0, not {value!r}")
        return float(value)

    def choice(self, key: str, options: Sequence[Choice], default: Choice) -> Choice:
        value: str = self.get(key, str, str(default))
        if value not in options:
            self.fail(
                f"`{self.label(key)}` is `{value}`, but must be one of: {', '.join(options)}",
                did_you_mean(value, options),
            )
        return options[options.index(value)]

    def table(self, key: str) -> "Table":
        return self._child(self.get(key, dict, {}), self.label(key))

    def rows(self, key: str) -> Iterator["Table"]:
        if isinstance(self.values.get(key), dict):
            self.fail(f"`{self.label(key)}` must be a list", f"write [[{self.label(key)}]]")
        for number, row in enumerate(self.get(key, list, []), 1):
            label = f"{key}[{number}]"
            yield self._child(self._typed(label, row, dict), self.label(label))

    def present(self, keys: Sequence[str]) -> list[str]:
        """Accept `keys` without reading them, and name those that are there."""
        return [self.label(key) for key in keys if key in self]

    def finish(self) -> None:
        for key in self.values:
            if key not in self._known:
                self.fail(f"unknown key `{self.label(key)}`", self._spelling(key))
        for child in self._children:
            child.finish()

    def _spelling(self, key: str) -> str:
        for child in self._children:
            if key in child._known and not child._name.endswith("]"):
                return f"it belongs under [{child._name}]"
        return did_you_mean(key, self._known) or f"known keys: {', '.join(sorted(self._known))}"

    def _child(self, values: dict[str, Any], name: str) -> "Table":
        self._children.append(Table(values, self._file, name))
        return self._children[-1]

    def _typed(self, key: str, value: object, kind: type[T]) -> T:
        if not isinstance(value, kind) or (kind is int and isinstance(value, bool)):
            found = _TYPE_NAMES.get(type(value), "a date")
            self.fail(f"`{self.label(key)}` must be {_TYPE_NAMES[kind]}, not {found}")
        return value
