"""Decision records that the configuration does not list."""

from collections.abc import Iterable, Iterator

from mnemo.core.config.patterns import Patterns
from mnemo.core.index.workspace import Workspace
from mnemo.core.model.roles import Role
from mnemo.features.decisions.scope import number_in_name
from mnemo.features.decisions.settings import Decisions
from mnemo.formats import doc_format


def unguarded_records(workspace: Workspace, files: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Yield the records that `decisions.paths` lacks and could take, each after its folder."""
    prefix = Decisions.prefix.default
    # A table with another prefix is for another kind of record.
    if workspace.inputs.of(Decisions).prefix != prefix:
        return
    numbered = {}
    for path in files:
        is_read = workspace.roles(path) & {Role.DECISION, Role.SERIES}
        if doc_format(path) and number_in_name(path, prefix) and not is_read:
            numbered[workspace.show(path)] = path
    if not numbered:
        return
    from mnemo.features.decisions.finding_folders import find_decision_folders

    docs = {name: workspace.text(path) for name, path in numbered.items()}
    for folder in find_decision_folders(docs).chosen:
        records = [numbered[name] for name in filter(Patterns([folder]).matches, numbered)]
        if not _are_numbered_apart(workspace, records):
            yield from ((folder, path) for path in records)


def _are_numbered_apart(workspace: Workspace, records: list[str]) -> bool:
    """Tell whether a record has a listed one's number, which would make citations ambiguous."""
    from mnemo.features.decisions.names import DECISIONS
    from mnemo.features.decisions.scope import decision_key

    numbers = (decision_key(workspace.scope, path) for path in records)
    return any(workspace.is_defined(DECISIONS, number) for number in numbers)
