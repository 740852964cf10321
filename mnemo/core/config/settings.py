"""Declaring a setting. Its declaration is all that mnemo knows about it.

    class Decisions(Settings):
        tables = ("decisions",)
        freeze = Setting("decisions.freeze", flag, False, loosened=when_turned_off(...))

`Decisions.freeze` is then the declaration, and `inputs.of(Decisions).freeze` the value.
"""

from collections.abc import Callable, Iterator
from enum import Enum, auto
from functools import cache
from typing import Any, ClassVar, Generic, NamedTuple, Self, TypeVar, overload

from mnemo.core.config.loosening import Loosened, Weakening, by_coverage, never
from mnemo.core.config.table import Table
from mnemo.core.model import paths
from mnemo.core.model.findings import Problem

T = TypeVar("T")
Row = TypeVar("Row", bound="Settings")

# Takes a table and one of its keys, and gives the checked value.
Read = Callable[[Table, str], T]


class Setting(Generic[T]):
    """One key of the configuration."""

    def __init__(
        self,
        key: str,
        read: Read[T],
        default: T,
        *,
        loosened: Loosened[T],
        recognises: Callable[[Problem], bool] | None = None,
        is_required: bool = False,
        path_keys: tuple[str, ...] = (),
    ) -> None:
        """Declare a dotted key, the function that reads and validates it, and its default."""
        self.key = key
        self.read = read
        self.default = default
        # Takes the old and the new value, and gives what `policy-weakened` is to report.
        self.loosened = loosened
        # Tells whether a problem's detection depends on this setting. Changing the setting only
        # reveals such a problem, so the commit that changes it is not blamed.
        self.recognises = recognises
        self.is_required = is_required
        # The keys whose values are paths, which `mnemo mv` updates.
        self.path_keys = path_keys

    def __set_name__(self, _group: type, name: str) -> None:
        self.name = name

    @overload
    def __get__(self, group: None, _type: type) -> Self: ...
    @overload
    def __get__(self, group: "Settings", _type: type) -> T: ...
    def __get__(self, group: "Settings | None", _type: type) -> Self | T:
        """Give the declaration when read on the class, and the default on an instance.

        An instance's own value, which `Settings.__init__` sets, takes precedence over this.
        """
        if group is None:
            return self
        return self.default

    def default_in(self, root: str) -> T:
        """Give the default for the workspace in the folder `root`."""
        return self.default

    def read_from(self, top: Table, fallback: T) -> T:
        """Give the value that is written in or below `top`, or `fallback` if there is none."""
        table, key = top.table_and_key(self.key)
        if self.is_required:
            table.require(key)
        if key not in table:
            return fallback
        return self.read(table, key)


class IfMissing(Enum):
    """What to say of a configured path that the tree lacks."""

    NOTHING = auto()
    # Git keeps no empty folder, so some paths may be absent for a while.
    NOTICE = auto()
    FINDING = auto()


class Expected(NamedTuple):
    """The files that a pattern is meant to match: their role, and what one is called."""

    role: str
    noun: str


class PathSetting(Setting[T]):
    """A path, or a list of paths and globs, written from the workspace's root."""

    def __init__(
        self,
        key: str,
        read: Read[T],
        default: T,
        *,
        if_missing: IfMissing = IfMissing.NOTHING,
        expects: Expected | None = None,
        follows_symlinks: bool = False,
        loosened: Loosened[T] = by_coverage,
        recognises: Callable[[Problem], bool] | None = None,
        is_required: bool = False,
    ) -> None:
        """Declare a setting whose value is a path, or a list of paths and globs.

        `if_missing` says how to report a path that does not exist, and `expects` which files a
        pattern should match. With `follows_symlinks`, each path is resolved before it is used.
        """
        super().__init__(
            key,
            read,
            default,
            loosened=loosened,
            recognises=recognises,
            is_required=is_required,
            path_keys=(key,),
        )
        self.if_missing = if_missing
        self.expects = expects
        self.follows_symlinks = follows_symlinks

    def default_in(self, root: str) -> T:
        """Give the default, with its paths prefixed by the workspace's folder `root`."""
        default: T = self.mapped(self.default, lambda path: paths.join(root, path) or "")
        return default

    def listed(self, value: Any) -> tuple[str, ...]:
        """Give the paths in a value of this setting, be they none, one or several."""
        if value is None:
            return ()
        if isinstance(value, str):
            return (value,)
        return tuple(value)

    def mapped(self, value: Any, convert: Callable[[str], str]) -> Any:
        """Give a value of this setting with `convert` applied to each path in it."""
        if value is None:
            return None
        if isinstance(value, str):
            return convert(value)
        return tuple(map(convert, value))


class Rows(Setting[tuple[Row, ...]]):
    """A list of tables, such as `[[sites]]`. `row_type` declares the keys of one."""

    def __init__(
        self,
        key: str,
        row_type: type[Row],
        *,
        loosened: Loosened[tuple[Row, ...]] = never,
        recognises: Callable[[Problem], bool] | None = None,
    ) -> None:
        """Declare a TOML array of tables, such as `[[sites]]`, each read as one `row_type`.

        `loosened` compares the old rows with the new, and reports how an edit weakens the checks.
        `recognises` picks the problems that editing the rows only reveals, and is not blamed for.
        """

        def read(table: Table, name: str) -> tuple[Row, ...]:
            return tuple(row_type.read(row) for row in table.rows(name))

        # The rows' keys that hold paths, which `mnemo mv` updates when a file moves.
        path_keys = tuple(f"{key}.{inner}" for inner in row_type.path_keys())
        super().__init__(
            key, read, (), loosened=loosened, recognises=recognises, path_keys=path_keys
        )


class Settings:
    """A group of settings that belong together, with their values."""

    # The tables that turn the group on. With none, it is always on.
    tables: ClassVar[tuple[str, ...]] = ()
    # False for a group that only says what to do about problems. Changing any other group
    # rechecks every file.
    decides_problems: ClassVar[bool] = True
    # An audit of history leaves the group off until a commit has one of its paths.
    awaits_its_paths: ClassVar[bool] = False

    def __init__(self, **values: Any) -> None:
        """Set each declared setting from `values`, or to its default. Refuse other names."""
        for setting in self.declared():
            setattr(self, setting.name, values.pop(setting.name, setting.default))
        if values:
            raise TypeError(f"{type(self).__name__} declares no {', '.join(values)}")

    @classmethod
    @cache
    def declared(cls) -> tuple[Setting[Any], ...]:
        """Return the `Setting` objects that this class declares as attributes, in order."""
        return tuple(value for value in vars(cls).values() if isinstance(value, Setting))

    @classmethod
    def path_keys(cls) -> list[str]:
        """List the keys in this group whose values are paths, which `mnemo mv` must update."""
        return [key for setting in cls.declared() for key in setting.path_keys]

    @classmethod
    def defaults_in(cls, root: str) -> Self:
        """Return the group with default values, for the workspace in the folder `root`."""
        return cls(**{setting.name: setting.default_in(root) for setting in cls.declared()})

    @classmethod
    def read(cls, top: Table, base: Self | None = None) -> Self:
        """Read the group from a table. What is not written there is taken from `base`."""
        base = base or cls.defaults_in(top.root)
        values = {}
        for setting, fallback in base.items():
            values[setting.name] = setting.read_from(top, fallback)
        return cls(**values)

    def items(self) -> list[tuple[Setting[Any], Any]]:
        return [(setting, getattr(self, setting.name)) for setting in self.declared()]

    def path_items(self) -> Iterator[tuple[PathSetting[Any], tuple[str, ...]]]:
        """Yield each path setting with its paths, including those in arrays of tables."""
        for setting, value in self.items():
            if isinstance(setting, PathSetting):
                yield setting, setting.listed(value)
            elif isinstance(setting, Rows):
                for row in value:
                    yield from row.path_items()

    def replace(self, **values: Any) -> Self:
        return type(self)(**(vars(self) | values))

    def with_real_paths(self, real_path: Callable[[str], str]) -> Self:
        """Give the group with `real_path` applied to the paths that follow symlinks."""
        real = {}
        for setting, value in self.items():
            if isinstance(setting, PathSetting) and setting.follows_symlinks:
                real[setting.name] = setting.mapped(value, real_path)
        return self.replace(**real)

    def weakenings(self, now: Self) -> Iterator[Weakening]:
        """Give each way in which `now` checks less than this does."""
        for setting, was in self.items():
            yield from setting.loosened(was, getattr(now, setting.name))

    def changes_detection_of(self, now: Self, problem: Problem) -> bool:
        """Tell whether `now` changes a setting on which the detection of `problem` depends.

        If so, the new value has only revealed the problem, and the change is not blamed for it.
        """
        for setting, was in self.items():
            is_concerned = setting.recognises is not None and setting.recognises(problem)
            if is_concerned and was != getattr(now, setting.name):
                return True
        return False

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and vars(other) == vars(self)

    def __hash__(self) -> int:
        return hash(tuple(vars(self).values()))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({vars(self)})"


def found_under(*roles: str) -> Callable[[Problem], bool]:
    """Return a test of whether a problem was found by the checks for one of these file roles.

    A setting passes it as `recognises`, so that changing it is not blamed for such problems.
    """
    return lambda problem: problem.role in roles
