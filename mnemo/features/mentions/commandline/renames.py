"""What a flag or a subcommand is called after a change."""

import re

from mnemo.core.index.change import Change
from mnemo.features.mentions.commandline.files import changed_interfaces, interface_in
from mnemo.features.mentions.edits import edit_of


def new_name_of(change: Change, path: str, name: str) -> str:
    """Give what a file's lost name has become, or "" if that is not certain."""
    new_name = change.once(_renames, path).get(name, "")
    return new_name if new_name and _is_renamed_alike(change, name, new_name) else ""


def _is_renamed_alike(change: Change, old_name: str, new_name: str) -> bool:
    """Tell whether all the code that loses a name gains one other, so that no reader is misled."""
    old, new = (
        re.compile(rb"(?<!\w)(?<!\w-)%s(?![\w-])" % re.escape(name.removeprefix("--").encode()))
        for name in (old_name, new_name)
    )
    for path in changed_interfaces(change):
        edit = edit_of(change, path)
        if old.search(edit.removed) and not old.search(edit.added) and not new.search(edit.added):
            return False
    return True


def _renames(change: Change, path: str) -> dict[str, str]:
    """Map the names that a file lost to those that took their places.

    The new definition must stand where the old one did, and differ in nothing but the name.
    """
    new_path = change.new_path(path)
    old, new = interface_in(change.before, path), interface_in(change.after, new_path)
    old_names = [definition.names[0] for definition in old.definitions()]
    new_names = [definition.names[0] for definition in new.definitions()]
    if len(old_names) != len(new_names):
        return {}
    old_text, new_text = change.before.text(path), change.after.text(new_path)
    renames: dict[str, str] = {}
    for was, now in zip(old.definitions(), new.definitions(), strict=True):
        old_name, new_name = was.names[0], now.names[0]
        if old_name == new_name or old_name in new_names or new_name in old_names:
            continue
        old_shape = _without_name(old_text[was.start : was.end], old_name, new_name)
        is_plain = old_shape == _without_name(new_text[now.start : now.end], old_name, new_name)
        if not is_plain or renames.setdefault(old_name, new_name) != new_name:
            renames[old_name] = ""
        # `--no-vent` follows `--vent`.
        for alias in was.names[1:]:
            new_alias = alias.replace(old_name.lstrip("-"), new_name.lstrip("-"))
            if is_plain and new_alias != alias and new_alias in now.names:
                renames[alias] = new_alias
    return renames


def _without_name(definition: bytes, *names: str) -> bytes:
    """Give a definition without its spaces, and without some names in any of their spellings."""
    for name in sorted(names, key=len, reverse=True):
        words = map(re.escape, re.split(r"[-_]", name.removeprefix("--")))
        definition = re.sub(b"(?i)" + "[-_]?".join(words).encode(), b"", definition)
    return re.sub(rb"[\s,]", b"", definition)
