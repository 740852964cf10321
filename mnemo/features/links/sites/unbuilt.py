"""Pages that a site's build leaves out, such as drafts. A link to one is broken."""

from mnemo.core.index.workspace import Workspace
from mnemo.core.model.refs import INCLUDE, LINK, LOOSE, Reach, Ref, Resolution
from mnemo.features.links.addresses import on_github
from mnemo.features.links.names import INCLUDED
from mnemo.features.links.sites import generator_of
from mnemo.features.links.sites.site import Site


def without_unbuilt_page(
    workspace: Workspace, site: Site, source: str, ref: Ref, located: Resolution
) -> Resolution:
    """Return `located`, or a missing file if it is a page that the build leaves out."""
    if located.dangles and ref.kind == LINK and is_unpublished(workspace, site, source):
        # What is not built may be meant for readers on GitHub.
        as_on_github = on_github(workspace, source, ref.text)
        return located if as_on_github.dangles else as_on_github
    # An include reads the file, whether or not that is a page too.
    if located.reach != Reach.FOUND or ref.kind == INCLUDE:
        return located
    page = located.targets[0].path
    if not site.page_folder_of(page):
        return located
    generator = generator_of(site)
    reason = generator.why_left_out(workspace, site, page)
    # Drafts link to each other, and are published together.
    if not reason or is_unpublished(workspace, site, source):
        return located
    is_read_elsewhere = generator.is_read_on_github and ref.kind == LINK
    if is_read_elsewhere and on_github(workspace, source, ref.text).found:
        return located
    if ref.notation == LOOSE:
        # Such a value may name the file for a template that only reads it.
        return Resolution(Reach.UNKNOWN, cause=f"`{workspace.show(page)}` {reason}")
    cause = f"`{workspace.show(page)}` {reason}, so {generator.title} does not build it"
    return Resolution(Reach.NO_FILE, located.targets, cause=cause)


def is_unpublished(workspace: Workspace, site: Site, path: str) -> bool:
    """Return whether the build leaves a file out, and no page includes its text."""
    is_left_out = bool(generator_of(site).why_left_out(workspace, site, path))
    return is_left_out and not workspace.is_defined(INCLUDED, path)
