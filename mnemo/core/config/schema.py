"""A validated configuration. Every path in it is relative to the repository's top."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple, TypeVar, cast

from mnemo.core.config import values
from mnemo.core.config.loosening import never
from mnemo.core.config.rust_mnemosyne import spellings_of
from mnemo.core.config.settings import (
    Expected,
    IfMissing,
    PathSetting,
    Setting,
    Settings,
)
from mnemo.core.config.severities import Overrides
from mnemo.core.config.table import Table
from mnemo.core.model import catalog, paths
from mnemo.core.model.findings import Place, Problem, Severity, stricter
from mnemo.core.model.roles import Role

Group = TypeVar("Group", bound=Settings)

CONFIG_NAMES = ("mnemosyne.toml", ".mnemosyne/config.toml")
BASELINE_NAME = "mnemosyne.baseline"
MEGABYTE = 1_000_000


class Limit(NamedTuple):
    """The most bytes that a file may have, and the key under `[limits]` that says so."""

    setting: str
    size: int


def _megabytes(table: Table, key: str) -> Limit:
    """Read a size limit that is written in megabytes, as bytes with the name of its key."""
    return Limit(key, int(table.positive(key) * MEGABYTE))


class Files(Settings):
    """Which files are the workspace's docs, and which are not read at all."""

    # None stands for every doc below the root.
    docs = PathSetting[tuple[str, ...] | None](
        "workspace.docs",
        values.path_list,
        None,
        if_missing=IfMissing.FINDING,
        expects=Expected(Role.LINKS, "doc"),
        follows_symlinks=True,
    )
    default_doc = PathSetting[str | None](
        "workspace.default_doc",
        values.path,
        None,
        if_missing=IfMissing.FINDING,
        follows_symlinks=True,
    )
    exclude = PathSetting[tuple[str, ...]]("workspace.exclude", values.path_list, ())
    # A file past its limit is reported as unreadable, so no limit hides one.
    file_limit = Setting(
        "limits.file_mb", _megabytes, Limit("file_mb", 20 * MEGABYTE), loosened=never
    )
    store_limit = Setting(
        "limits.store_mb", _megabytes, Limit("store_mb", 200 * MEGABYTE), loosened=never
    )


class Inputs(NamedTuple):
    """The settings that decide which problems exist. Changing one rechecks every file."""

    # False when there is no configuration file: only links are checked.
    configured: bool = False
    # The workspace's folder.
    root: str = ""
    files: Files = Files()
    # The features' groups of settings that are on.
    groups: Mapping[type[Settings], Settings] = {}

    @property
    def baseline_path(self) -> str:
        """Where the list of old faults is, or would be."""
        return paths.child(self.root, BASELINE_NAME)

    def of(self, group: type[Group]) -> Group:
        """Give the values of a group of settings, or its defaults if it is not configured."""
        return self.get(group) or group.defaults_in(self.root)

    def get(self, group: type[Group]) -> Group | None:
        """Give the values of a group of settings, or None if it is not configured."""
        return cast(Group | None, self.groups.get(group))

    def has(self, group: type[Settings]) -> bool:
        return group in self.groups

    def has_table(self, name: str) -> bool:
        """Tell whether any active group of settings belongs to the TOML table `name`."""
        return any(name in group.tables for group in self.groups)

    def path_items(self) -> Iterator[tuple[PathSetting[Any], tuple[str, ...]]]:
        """Give each setting that holds paths, with those paths."""
        for group in (self.files, *self.groups.values()):
            yield from group.path_items()

    def paths_under(self, key: str) -> tuple[str, ...]:
        """Give the paths of the setting with this key, or none if its group is not on."""
        for setting, listed in self.path_items():
            if setting.key == key:
                return listed
        return ()

    def with_group(self, group: Settings) -> "Inputs":
        """Return a copy in which this group of settings is on, with these values."""
        return self._replace(groups={**self.groups, type(group): group})

    def without(self, group: type[Settings]) -> "Inputs":
        """Return a copy in which this group of settings is off, as if it were not configured."""
        others = dict(self.groups)
        others.pop(group, None)
        return self._replace(groups=others)

    def with_real_paths(self, real_path: Callable[[str], str]) -> "Inputs":
        """Return a copy in which `real_path` has resolved the paths that follow symlinks."""
        groups = {kind: group.with_real_paths(real_path) for kind, group in self.groups.items()}
        return self._replace(files=self.files.with_real_paths(real_path), groups=groups)


class Config(NamedTuple):
    inputs: Inputs
    # Where the file is, or where it would be created.
    path: str
    source: bytes = b""
    # The file's tables and keys, as TOML gives them.
    written: Mapping[str, Any] = {}
    # False for settings that are not the tree's own, so that it may lack what they name.
    is_own: bool = False
    # True for a later configuration that is used in place of this snapshot's invalid one.
    is_stand_in: bool = False
    # The groups that only say what to do about problems.
    policies: Mapping[type[Settings], Settings] = {}
    # Severities, in order of precedence: by rule, by group of rules, and a preset's by rule.
    rules: Mapping[str, Severity] = {}
    rule_groups: Mapping[str, Severity] = {}
    preset_rules: Mapping[str, Severity] = {}
    notices: tuple[str, ...] = ()

    def policy(self, group: type[Group]) -> Group:
        """Return the values, or defaults, of a group that only says how to treat problems."""
        return cast(Group, self.policies.get(group)) or group()

    def with_group(self, group: Settings) -> "Config":
        """Return a copy with this group of settings added or replaced.

        A group that decides which problems exist goes in `inputs`, where a change rechecks every
        file. One that only says how to treat problems goes in `policies`.
        """
        if group.decides_problems:
            return self._replace(inputs=self.inputs.with_group(group))
        return self._replace(policies={**self.policies, type(group): group})

    def has_table(self, name: str) -> bool:
        """Tell whether the file itself has this table, under either of its names."""
        return self.written_at(name) is not None

    def written_at(self, dotted_key: str) -> Any:
        """Give a value just as the file has it, or None if it is not there.

        The key is tried under mnemo's name for its table, and then under Rust Mnemosyne's.
        """
        for key in spellings_of(dotted_key):
            value: Any = self.written
            for part in key.split("."):
                value = value.get(part) if isinstance(value, Mapping) else None
            if value is not None:
                return value
        return None

    def has_setting(self, setting: Setting[Any]) -> bool:
        """Tell whether the file itself has the setting's key."""
        return self.written_at(setting.key) is not None

    def differs_from(self, other: "Config") -> bool:
        """Tell whether the two are in different files, or would find different problems."""
        return (self.inputs, self.path) != (other.inputs, other.path)

    def with_every_rule_on(self) -> "Config":
        """Return a copy in which each rule has its default severity, in every file."""
        defaults = self._replace(rules={}, rule_groups={}, preset_rules={})
        return defaults.with_group(Overrides())

    def severity_for(self, problem: Problem) -> Severity:
        """Return the severity that this configuration gives a problem's rule, in its file.

        If the problem stands in several files, the strictest counts.
        """
        files = {place.path for place in (problem.place, *problem.also_at)}
        return stricter(*(self.severity(problem.rule, path) for path in files))

    def severity(self, rule_id: str, path: str | None = None) -> Severity:
        """Return the severity that this configuration gives a rule, in the file `path` if given.

        The first of these wins: an `[[overrides]]` row for the file, the rule's entry in `[rules]`,
        the setting for its group of rules, a vault preset's value, and the rule's own default.
        """
        if path is not None and (overridden := self.policy(Overrides).severity(rule_id, path)):
            return overridden
        if rule_id in self.rules:
            return self.rules[rule_id]
        rule = catalog.rule(rule_id)
        if rule.group in self.rule_groups:
            return self.rule_groups[rule.group]
        return self.preset_rules.get(rule_id, rule.severity)

    def place(self, *words: str) -> Place:
        """Locate a setting in the file, to report on it: `place("[decisions]", "prefix")`.

        Each word is sought after the one before it, outside comments, and one that is not there is
        skipped. The result is the span of the last word that was found.
        """
        start = end = 0
        for word in words:
            needle = word.encode()
            offset = self.source.find(needle, end)
            while offset >= 0 and self._is_in_comment(offset):
                offset = self.source.find(needle, offset + 1)
            if offset >= 0:
                start, end = offset, offset + len(needle)
        return Place(self.path, start, end)

    def _is_in_comment(self, offset: int) -> bool:
        line = self.source[self.source.rfind(b"\n", 0, offset) + 1 : offset]
        return line.lstrip().startswith(b"#")
