"""What a configuration protects, and what it cannot, in words."""

import os
from collections import Counter
from collections.abc import Iterator

from mnemo.core.config.schema import Config
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import catalog
from mnemo.core.model.wording import plural
from mnemo.core.setup import setups_of
from mnemo.core.setup.lines import Gap, Line, texts_by_rank
from mnemo.formats import UNREAD_FORMATS, doc_format


def protected(workspace: Workspace, config: Config) -> list[str]:
    """List what the configuration protects, as the phrases that `init` and `doctor` print."""
    lines: list[Line] = []
    for setup in setups_of(workspace.scope.feature_table):
        for line in setup.protected(workspace):
            lines += _as_enforced(line, config)
    return texts_by_rank(lines)


def _as_enforced(line: Line, config: Config) -> Iterator[Line]:
    """Give a claim as far as the severity of its rule bears it out."""
    severity = config.severity(line.rule) if line.rule else "reject"
    if severity == "warn" and catalog.rule(line.rule).severity == "reject":
        yield line._replace(text=f"{line.text} (with a warning only)")
    elif severity in ("reject", "warn"):
        yield line


def gaps(workspace: Workspace) -> list[Gap]:
    """List what the configuration leaves unchecked, with remedies, for `init` and `doctor`."""
    all_gaps = list(_unsupported_formats(workspace))
    for setup in setups_of(workspace.scope.feature_table):
        all_gaps += setup.gaps(workspace)
    return sorted(all_gaps, key=lambda gap: gap.rank)


def _unsupported_formats(workspace: Workspace) -> Iterator[Gap]:
    """Yield a warning for each doc format in the workspace that mnemo cannot parse."""
    counts = Counter[str]()
    for path in workspace.snapshot.walk(workspace.inputs.root):
        _, suffix = os.path.splitext(path)
        format_name = UNREAD_FORMATS.get(suffix.lower())
        if format_name and not doc_format(path) and not workspace.scope.is_excluded(path):
            counts[format_name] += 1
    for format_name, count in sorted(counts.items()):
        yield Gap(
            f"{plural(count, f'{format_name} file')}, a format that mnemo cannot read",
            "use that format's own checker, or list them in `workspace.exclude`",
            # Its position in the printed list.
            rank=20,
        )
