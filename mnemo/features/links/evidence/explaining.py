"""Finding the setting under which a herd of dangling links resolves, by trying settings."""

from collections.abc import Sequence

from mnemo.core.model import paths
from mnemo.core.model.text import nfc
from mnemo.core.refs.kind import Cited, Fault, resolve
from mnemo.features.links.scope import site_of
from mnemo.features.links.settings import SLUG_STYLES
from mnemo.features.links.sites.inferring import site_serving
from mnemo.formats.slugs import heading_anchors


def explain_links(members: Sequence[Cited]) -> Fault | None:
    """Give the cause, and the setting that resolves most of these links, or None if none does."""
    workspace, path, _ = members[0]
    if site_of(workspace.scope, path):
        return None
    return _as_routes(members) or _in_another_style(members)


def _as_routes(members: Sequence[Cited]) -> Fault | None:
    workspace = members[0].workspace
    site = site_serving(members)
    if site is None:
        return None
    folder = paths.relative(site.pages, workspace.inputs.root)
    row = f'pages = "{folder}/"'
    if site.base != "/":
        row += f' and base = "{site.base}"'
    cause = f"most would work as routes of a site whose pages are in {folder}/"
    return Fault(cause, f"if a site shows them, add a [[sites]] row with {row}")


def _in_another_style(members: Sequence[Cited]) -> Fault | None:
    """Give the style of anchors in which most of the links' fragments exist, if there is one."""
    fragments_by_page: dict[str, list[str]] = {}
    for member in members:
        sought = resolve(*member)
        if sought.searched and sought.targets:
            fragments_by_page.setdefault(sought.searched[0], []).append(sought.targets[0].name)
    workspace = members[0].workspace
    found = dict.fromkeys(SLUG_STYLES, 0)
    for page, fragments in fragments_by_page.items():
        titles = [nfc(heading.title) for heading in workspace.headings(page)]
        for style in found:
            anchors = set[str]().union(*heading_anchors(titles, style))
            found[style] += sum(fragment in anchors for fragment in fragments)
    best = max(found, key=lambda style: found[style])
    if found[best] <= len(members) / 2:
        return None
    cause = f"{found[best]:,} would work if headings got their anchors in another style"
    return Fault(cause, f'set `slugs = "{best}"` under [links], with `paths` for those docs')
