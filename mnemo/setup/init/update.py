"""Adding the tables and the paths that an existing configuration lacks."""

import tomllib
from typing import NamedTuple

import tomlkit

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.errors import MnemoError
from mnemo.core.setup.tables import MorePaths, NewTable
from mnemo.rewriting import settings_file
from mnemo.setup.init.survey import missing_settings


class Additions(NamedTuple):
    tables: list[NewTable]
    paths: list[MorePaths]

    def phrases(self) -> list[str]:
        """Name each addition, as in `[decisions]` or ``adr/ in `decisions.paths` ``."""
        phrases = list(dict.fromkeys(table.header for table in self.tables))
        for key, patterns in self.paths:
            phrases.append(f"{', '.join(patterns)} in `{key}`")
        return phrases


def planned_additions(draft: Draft) -> Additions:
    """Give what `init --update` would add to the configuration.

    A list of paths, and an array of tables such as `[[series]]`, may gain more. A table or a list
    that is empty stays so, since it was emptied on purpose.
    """
    names_to_leave_alone = set()
    for name, value in tomllib.loads(draft.base.config.source.decode()).items():
        is_nonempty_array = isinstance(value, list) and len(value) > 0
        if not is_nonempty_array:
            names_to_leave_alone.add(name)
    tables, more_paths = missing_settings(draft)
    new_tables = [table for table in tables if table.name not in names_to_leave_alone]
    return Additions(new_tables, more_paths)


def update_configuration(draft: Draft) -> Additions:
    """Add to the configuration what it lacks, and return that. Every comment stays."""
    file = draft.base.snapshot.resolve(draft.base.config.path)
    if file is None:
        raise MnemoError("there is no configuration to update", "run `mnemo init`")
    additions = planned_additions(draft)
    old_bytes = draft.read(file.path)
    if not additions.phrases():
        return additions
    old_text = _with_more_paths(text_of(old_bytes, file.path).decode(), additions.paths)
    parts = [old_text.rstrip("\n"), *(table.text for table in additions.tables)]
    new_text = "\n\n".join(parts).lstrip("\n") + "\n"
    draft.write(file.path, rewritten(old_bytes, new_text, file.path))
    # This parses the new configuration, so one that is not valid is never written.
    draft.gate.with_its_config(draft.snapshot())
    return additions


def _with_more_paths(text: str, more_paths: list[MorePaths]) -> str:
    """Return a configuration's text with patterns appended to its lists."""
    document = tomlkit.parse(text)
    for key, patterns in more_paths:
        settings_file.table(document, *key.split(".")).extend(patterns)
    return tomlkit.dumps(document)
