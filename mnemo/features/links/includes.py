"""A file that a page includes or shows, or a named part of one."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.refs import Reach, Ref, Resolution, Target
from mnemo.core.refs.kind import Cited, Closest, Fault
from mnemo.features.links.link import Link
from mnemo.features.links.locating import locate_ref
from mnemo.features.links.names import ANCHORS
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites.guessed_includes import is_guessed_include, start_folders

# How a named region opens: `ANCHOR: name` in mdBook, `#region name` in VitePress, and
# `[start:name]` in MkDocs' snippets.
_REGION_OPENING = rb"(?:ANCHOR:\s*|#?\s*[Rr]egion\s+|\[start:\s*)%s(?![\w-])"


class Include(Link):
    """An include. The name of the region that it takes, if any, is its `qualifier`."""

    def resolve_in(self, workspace: Workspace, page: str, ref: Ref) -> Resolution:
        """Return the file that an include in `page` names, and check the region that it asks for.

        In `{{#include a.rs:setup}}`, the file needs a marker such as `ANCHOR: setup`, or that
        anchor.
        """
        located = locate_ref(workspace, page, ref)
        region = ref.qualifier
        if located.reach != Reach.FOUND or not region:
            return located
        file = located.targets[0].path
        is_marked = re.search(_REGION_OPENING % re.escape(region.encode()), workspace.text(file))
        if is_marked or workspace.name_in_doc(ANCHORS, file, region):
            return located
        return Resolution(Reach.NO_NAME, (Target(file, region),), (file,))

    def fault(self, cited: Cited, sought: Resolution) -> Fault | None:
        """Return the message and the hint for an include whose file or named region is missing."""
        if sought.reach == Reach.NO_FILE:
            return super().fault(cited, sought)
        file, region = sought.targets[0]
        message = f"{cited.workspace.show(file)} marks no part as `{region}`"
        return Fault(message, "restore its markers, or include a part that exists")

    def suggest(self, cited: Cited, sought: Resolution, closest: Closest) -> str | None:
        """Return the file that a broken include may have meant. A missing region gets no hint."""
        if sought.reach == Reach.NO_FILE:
            return super().suggest(cited, sought, closest)
        return None

    def respell(self, cited: Cited, was: Target, target: Target) -> Iterator[Ref]:
        """Yield candidate repairs of the include's path, for a file that has moved to `target`.

        The targets' names are dropped, so that the name of an included region is not written as
        `#name`.
        """
        return super().respell(cited, Target(was.path), Target(target.path))

    def addresses(self, cited: Cited, was: str, target: str) -> Iterator[str]:
        """Yield addresses of `target`. One in an unknown syntax keeps the folder it starts from."""
        workspace, path, ref = cited
        site = site_of(workspace.scope, path)
        if site is None or not is_guessed_include(ref):
            yield from super().addresses(cited, was, target)
            return
        lead = "/" if ref.text.startswith("/") else ""
        for folder in start_folders(site, path):
            if paths.join(folder, ref.text.lstrip("/")) == was:
                yield lead + paths.relative(target, folder)
