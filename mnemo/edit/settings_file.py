"""Changing another tool's JSON, TOML or YAML settings, and keeping the rest as it is written."""

import contextlib
import json
import re
from collections.abc import Callable, Iterator
from copy import deepcopy
from textwrap import indent
from typing import Any

import tomlkit
import yaml

from mnemo.edit.textfile import rewritten, text_of
from mnemo.edit.transaction import Draft
from mnemo.model.errors import MnemoError

Settings = dict[str, Any]
_Edit = tuple[int, int, str]


def read_settings(draft: Draft, path: str) -> Settings:
    """A file that is absent or blank has none."""
    text = text_of(draft.read(path), path).decode()
    load: Callable[[str], Any] = (
        yaml.safe_load if _is_yaml(path) else tomlkit.parse if path[-4:] == "toml" else json.loads
    )
    try:
        settings = load(text if text.strip() or path[-4:] == "toml" else "{}")
    except (ValueError, RecursionError, yaml.YAMLError) as error:
        raise MnemoError(f"cannot read {path}: {' '.join(str(error).split())}") from None
    if settings is not None and not isinstance(settings, dict):
        raise MnemoError(f"cannot read {path}: it holds no table of settings")
    return {} if settings is None else settings


def edit_settings(draft: Draft, path: str, change: Callable[[Settings], object]) -> None:
    """`change` may add keys, append items, and remove either."""
    old, text = read_settings(draft, path), text_of(draft.read(path), path).decode()
    new = deepcopy(old)
    try:
        change(new)
    except (AttributeError, TypeError):
        raise MnemoError(f"cannot edit {path}: its settings have an unknown shape") from None
    if new == old:
        return
    if _is_yaml(path):
        text = _yaml_with(text, old, new, path)
    elif path.endswith("toml"):
        text = tomlkit.dumps(new)
    else:
        margin = re.search(r"(?m)^[ \t]+(?=\S)", text)
        text = json.dumps(new, indent=margin[0] if margin else 2, ensure_ascii=False) + "\n"
    draft.write(path, rewritten(draft.read(path), text, path))


def table(settings: Settings, *keys: str) -> Any:
    """The table below these keys, which is made if it is absent or null."""
    for key in keys:
        if settings.get(key) is None:
            settings[key] = {}
        settings = settings[key]
    return settings


def prune(settings: Settings, key: str, *below: str) -> None:
    """Remove the tables and lists along these keys that hold nothing."""
    if below and settings.get(key):
        prune(settings[key], *below)
    if key in settings and not settings[key]:
        del settings[key]


def _is_yaml(path: str) -> bool:
    return path.endswith((".yml", ".yaml"))


def _yaml_with(text: str, old: Settings, new: Settings, path: str) -> str:
    text += "\n" * (text[-1:] not in ("", "\n"))
    root = yaml.compose(text, yaml.SafeLoader)
    edits = (
        _edits(text, root, old, new)
        if root and _is_block(root)
        else [(len(text),) * 2 + (_dump(new),)]
    )
    for start, end, lines in reversed(list(edits)):
        text = text[:start] + lines + text[end:]
    with contextlib.suppress(yaml.YAMLError):
        if (yaml.safe_load(text) or {}) == new:
            return text
    raise MnemoError(f"cannot edit {path} without rewriting what it has")


def _is_block(node: yaml.Node | None) -> bool:
    return isinstance(node, yaml.CollectionNode) and not node.flow_style


def _edits(text: str, node: yaml.Node, old: Any, new: Any) -> Iterator[_Edit]:
    """In the order of the text."""
    is_map = isinstance(node, yaml.MappingNode)
    firsts = [each[0] if is_map else each for each in node.value]
    starts = [text.rfind("\n", 0, each.start_mark.index) + 1 for each in firsts]
    stop = text.rfind("\n", 0, node.end_mark.index) + 1
    ends = [_without_trailing_comments(text, each) for each in (*starts[1:], stop)]
    margin = " " * (firsts[0] if is_map else node).start_mark.column
    added: Any
    if is_map:
        for (key, value), start, end in zip(node.value, starts, ends, strict=True):
            was, now = old.get(key.value), new.get(key.value)
            if key.value in old and key.value not in new:
                yield start, end, ""
            elif was != now and _is_block(value) and now:
                yield from _edits(text, value, was, now)
            elif was != now:
                yield start, end, indent(_dump({key.value: now}), margin)
        added = {key: value for key, value in new.items() if key not in old}
    else:
        spans = zip(old, starts, ends, strict=True)
        yield from ((start, end, "") for item, start, end in spans if item not in new)
        added = [item for item in new if item not in old]
    if added:
        yield ends[-1], ends[-1], indent(_dump(added), margin)


def _without_trailing_comments(text: str, end: int) -> int:
    """Those belong to what follows."""
    while end and text[(start := text.rfind("\n", 0, end - 1) + 1) : end].strip()[:1] in ("", "#"):
        end = start
    return end


class _IndentingDumper(yaml.SafeDumper):
    def increase_indent(self, flow: bool = False, indentless: bool = False) -> None:
        super().increase_indent(flow)


def _dump(value: object) -> str:
    return yaml.dump(value, Dumper=_IndentingDumper, sort_keys=False, allow_unicode=True, width=200)
