"""Adding the tables that an existing configuration lacks."""

import tomllib

from mnemo.core.edit.textfile import rewritten, text_of
from mnemo.core.edit.transaction import Draft
from mnemo.core.model.errors import MnemoError
from mnemo.core.setup.tables import NewTable
from mnemo.setup.init.survey import missing_tables


def tables_to_add(draft: Draft) -> list[NewTable]:
    """Give the TOML tables that `init --update` would add to the configuration.

    A non-empty array of tables, such as `[[series]]`, may gain more. Any other table that is
    already written stays as it is, since one that is empty was emptied on purpose.
    """
    names_to_leave_alone = set()
    for name, value in tomllib.loads(draft.base.config.source.decode()).items():
        is_nonempty_array = isinstance(value, list) and len(value) > 0
        if not is_nonempty_array:
            names_to_leave_alone.add(name)
    return [table for table in missing_tables(draft) if table.name not in names_to_leave_alone]


def add_missing_tables(draft: Draft) -> list[str]:
    """Add to the configuration the tables that it lacks, and return their headers.

    They are appended, so every comment stays.
    """
    file = draft.base.snapshot.resolve(draft.base.config.path)
    if file is None:
        raise MnemoError("there is no configuration to update", "run `mnemo init`")
    tables = tables_to_add(draft)
    old_bytes = draft.read(file.path)
    if not tables:
        return []
    old_text = text_of(old_bytes, file.path).decode().rstrip("\n")
    parts = [old_text, *(table.text for table in tables)]
    new_text = "\n\n".join(parts).lstrip("\n") + "\n"
    draft.write(file.path, rewritten(old_bytes, new_text, file.path))
    # This parses the new configuration, so one that is not valid is never written.
    draft.gate.with_its_config(draft.snapshot())
    return [table.header for table in tables]
