"""A file that a page includes or shows, or a named part of one."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import Reach, Ref, Resolution, Target
from mnemo.core.refs.kind import Cited, Closest, Fault
from mnemo.features.links.link import Link
from mnemo.features.links.locating import locate_ref
from mnemo.features.links.names import ANCHORS

# How a named part opens: `ANCHOR: name` in mdBook, `#region name` in VitePress, and
# `[start:name]` in MkDocs' snippets.
_PART_OPENING = rb"(?:ANCHOR:\s*|#?\s*[Rr]egion\s+|\[start:\s*)%s(?![\w-])"


class Include(Link):
    """An include. The name of the part that it takes, if any, is its `qualifier`."""

    def resolve_in(self, workspace: Workspace, page: str, ref: Ref) -> Resolution:
        """Return the included file, if it has a marker or a heading for the named part."""
        located = locate_ref(workspace, page, ref)
        part = ref.qualifier
        if located.reach != Reach.FOUND or not part:
            return located
        file = located.targets[0].path
        is_marked = re.search(_PART_OPENING % re.escape(part.encode()), workspace.text(file))
        if is_marked or workspace.name_in_doc(ANCHORS, file, part):
            return located
        return Resolution(Reach.NO_NAME, (Target(file, part),), (file,))

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        if sought.reach == Reach.NO_FILE:
            return super().fault(cited, sought)
        file, part = sought.targets[0]
        message = f"{cited.workspace.show(file)} marks no part as `{part}`"
        return Fault(message, "restore its markers, or include a part that exists")

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return the file that a broken include may have meant. No part is suggested."""
        if sought.reach == Reach.NO_FILE:
            return super().suggest(cited, sought, closest)
        return None

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield the include with other paths. The part's name is no fragment, and stays."""
        return super().respell(cited, Target(was.path), Target(target.path))
