"""Typed, strict access to one TOML table."""

from collections.abc import Iterator, Sequence
from typing import Any, NoReturn, TypeVar

from mnemo.core.model.errors import ConfigError
from mnemo.core.model.version import __version__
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
    """Remembers which keys were asked for, so that `refuse_unknown_keys` can name the others."""

    def __init__(self, values: dict[str, Any], file: str, root: str = "", name: str = "") -> None:
        """Wrap one parsed TOML table. Errors cite it by `file` and by its dotted `name`."""
        self.values = values
        # The folder that its paths are relative to.
        self.root = root
        self._file = file
        self._name = name
        # The keys that have been asked for. Any other key is refused as unknown in the end.
        self._known: set[str] = set()
        self._tables: dict[str, Table] = {}
        self._rows: list[Table] = []
        self._aliases: dict[str, Table] = {}

    def __contains__(self, key: str) -> bool:
        """Tell whether the key is present, and mark it as known so that it is not refused."""
        self._known.add(key)
        return key in self.values or key in self._aliases

    def label(self, key: str) -> str:
        """Give a key's full name, such as `workspace.docs`."""
        if not self._name:
            return key
        return f"{self._name}.{key}"

    def fail(self, message: str, hint: str = "") -> NoReturn:
        raise ConfigError(message, hint, path=self._file)

    def fail_as_unknown(self, message: str, hint: str) -> NoReturn:
        """Fail over a name that this release does not know, though a later one may."""
        later = f"if the file is for a later release, upgrade mnemo from {__version__}"
        self.fail(message, f"{hint} ({later})" if hint else later)

    def get(self, key: str, kind: type[T], default: T) -> T:
        """Return a key's value, or `default` if it is absent. Fail if it is not a `kind`."""
        if key not in self:
            return default
        return self._typed(key, self.values[key], kind)

    def required_text(self, key: str) -> str:
        """Return a key's string. Raise `ConfigError` if it is absent, no string, or blank."""
        self.require(key)
        value = self.get(key, str, "")
        if not value.strip():
            self.fail(f"`{self.label(key)}` must not be empty")
        return value

    def require(self, key: str) -> None:
        """Raise `ConfigError` if a mandatory key is absent. Its value is not looked at.

        If the table has a key that looks like a misspelling of it, the error names that key.
        """
        if key in self:
            return
        never_asked_for = self.values.keys() - self._known
        for unknown in never_asked_for:
            if hint := did_you_mean(unknown, [key]):
                self.fail(f"unknown key `{self.label(unknown)}`", hint)
        self.fail(f"`{self.label(key)}` is missing")

    def strings(self, key: str) -> tuple[str, ...]:
        """Return a key's list of strings, empty if it is absent. Fail on any other value."""
        if key not in self:
            return ()
        value = self.values[key]
        message = f"`{self.label(key)}` must be a list of strings"
        if isinstance(value, str):
            self.fail(message, f'write {key} = ["{value}"]')
        if not isinstance(value, list) or not all(isinstance(item, str) for item in value):
            self.fail(message)
        return tuple(value)

    def positive(self, key: str) -> float:
        """Return the value of a key that is present. Fail unless it is a finite number above 0."""
        value = self.values[key]
        if type(value) not in (int, float) or not 0 < value < float("inf"):
            self.fail(f"`{self.label(key)}` must be a number above 0, not {value!r}")
        return float(value)

    def choice(self, key: str, options: Sequence[Choice], default: Choice) -> Choice:
        """Return a key's value, or `default` if it is absent. Fail unless it is in `options`."""
        value: str = self.get(key, str, str(default))
        if value not in options:
            self.fail_as_unknown(
                f"`{self.label(key)}` is `{value}`, but must be one of: {', '.join(options)}",
                did_you_mean(value, options),
            )
        # This equals `value`, but has the options' own type, such as an enum.
        return options[options.index(value)]

    def table(self, key: str) -> "Table":
        """Give the table under a key, which is empty if the key is absent."""
        if key in self._aliases:
            return self._aliases[key]
        if key not in self._tables:
            self._tables[key] = self._child(self.get(key, dict, {}), key)
        return self._tables[key]

    def table_and_key(self, dotted_key: str) -> tuple["Table", str]:
        """For `a.b.c`, give the table `a.b` and the key `c`."""
        *table_names, key = dotted_key.split(".")
        table = self
        for name in table_names:
            table = table.table(name)
        return table, key

    def alias(self, key: str, table: "Table") -> None:
        """Let a table that is written elsewhere be read as if it stood under `key`."""
        self._aliases[key] = table

    def rows(self, key: str) -> Iterator["Table"]:
        """Yield each table of the TOML array `[[key]]`, and none if the key is absent.

        They are remembered, so that `refuse_unknown_keys` checks their keys too.
        """
        if isinstance(self.values.get(key), dict):
            self.fail(f"`{self.label(key)}` must be a list", f"write [[{self.label(key)}]]")
        for number, values in enumerate(self.get(key, list, []), 1):
            name = f"{key}[{number}]"
            row = self._child(self._typed(name, values, dict), name)
            self._rows.append(row)
            yield row

    def accept(self, keys: Sequence[str]) -> list[str]:
        """Allow `keys` without reading them, and give the full names of those that are there."""
        return [self.label(key) for key in keys if key in self]

    def refuse_unknown_keys(self) -> None:
        """Fail on the first key, here or in a nested table, that no setting has asked for.

        Call it once all settings have been read. What is left is a typo, or is misplaced.
        """
        for key in self.values:
            if key not in self._known:
                message = f"unknown key `{self.label(key)}`"
                self.fail_as_unknown(message, self._hint_for_unknown(key))
        for child in (*self._tables.values(), *self._rows):
            child.refuse_unknown_keys()

    def _hint_for_unknown(self, key: str) -> str:
        """Suggest the sub-table that an unknown key belongs in, a similar key, or all keys."""
        for table in self._tables.values():
            if key in table._known:
                return f"it belongs under [{table._name}]"
        return did_you_mean(key, self._known) or f"known keys: {', '.join(sorted(self._known))}"

    def _child(self, values: dict[str, Any], name: str) -> "Table":
        return Table(values, self._file, self.root, self.label(name))

    def _typed(self, key: str, value: object, kind: type[T]) -> T:
        """Return `value` if it has the type `kind`, or else fail with a message about `key`."""
        # To Python, True is a whole number.
        is_flag_for_number = kind is int and isinstance(value, bool)
        if not isinstance(value, kind) or is_flag_for_number:
            actual = _TYPE_NAMES.get(type(value), "a date")
            self.fail(f"`{self.label(key)}` must be {_TYPE_NAMES[kind]}, not {actual}")
        return value
