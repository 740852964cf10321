"""A file that a page includes or shows, or a named part of one."""

import re
from collections.abc import Iterator

from mnemo.index import names
from mnemo.index.workspace import Workspace
from mnemo.model.refs import Reach, Ref, Resolution, Target
from mnemo.refs.kind import Cited, Closest, Fault
from mnemo.refs.links import Link
from mnemo.refs.locating import locate_ref

# How mdBook, VitePress and MkDocs' snippets open a named part.
_OPENING = rb"(?:ANCHOR:\s*|#?\s*[Rr]egion\s+|\[start:\s*)%s(?![\w-])"


class Include(Link):
    def resolve_in(self, workspace: Workspace, page: str, ref: Ref) -> Resolution:
        found, part = locate_ref(workspace, page, ref), ref.qualifier
        if found.reach != Reach.FOUND or not part:
            return found
        file = found.targets[0].path
        is_there = re.search(_OPENING % re.escape(part.encode()), workspace.text(file))
        if is_there or workspace.local(names.ANCHORS, file, part):
            return found
        return Resolution(Reach.NO_NAME, (Target(file, part),), (file,))

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        if sought.reach == Reach.NO_FILE:
            return super().fault(cited, sought)
        file, part = sought.targets[0]
        message = f"{cited.workspace.show(file)} marks no part as `{part}`"
        return Fault(message, "restore its markers, or include a part that exists")

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        return super().suggest(cited, sought, closest) if sought.reach == Reach.NO_FILE else None

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        return super().respell(cited, Target(was.path), Target(target.path))
