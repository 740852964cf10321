"""Adding the tables that an existing configuration lacks."""

import tomllib

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.errors import MnemoError
from mnemo.setup.init.settings import missing_tables
from mnemo.setup.init.survey import survey


def tables_to_add(draft: Draft) -> list[list[str]]:
    """Each as its lines. One that is there but empty was emptied on purpose."""
    config = draft.base.config
    written = tomllib.loads(config.source.decode())
    empty = {key for key, value in written.items() if not (value and isinstance(value, list))}
    found = survey(draft.workspace, config.inputs.root)
    tables = missing_tables(found, config.inputs)
    return [each for each in tables if each[0].strip("[]") not in empty]


def update(draft: Draft) -> list[str]:
    """Appends, so every comment stays. Gives the names of the new tables."""
    found = draft.base.snapshot.resolve(draft.base.config.path)
    if found is None:
        raise MnemoError("there is no configuration to update", "run `mnemo init`")
    tables, data = tables_to_add(draft), draft.read(found.path)
    if tables:
        parts = [text_of(data, found.path).decode().rstrip("\n"), *map("\n".join, tables)]
        draft.write(found.path, rewritten(data, "\n\n".join(parts).lstrip("\n") + "\n", found.path))
        draft.gate.side(draft.snapshot())
    return [table[0] for table in tables]
