"""The ids that a site's own layouts and components put into its pages, such as `comments`."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.features.links.scope import sites_of
from mnemo.features.links.sites.site import Site

# By the root of a site, its templates. Only their paths are indexed, and none is read for that.
_TEMPLATES = NameKind("template", bool)
_SUFFIX = r"\.(?:html?|gohtml|hbs|liquid|njk|jinja2?|j2|tera|ejs|vue|astro|svelte|[jt]sx|js)\Z"
# HTML elsewhere may be a built page, which has the id of every heading that there once was.
_FOLDER = r"(?:\A|/)_?(?:layouts?|includes|templates?|partials|\w*themes?|overrides|components)/"
_LITERAL_ID = rb"""\sid=(?:\{?["'])?([\w.:-]+)["'\s>]"""


def template_definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield an index entry for each site that a file may be a layout or a component of."""
    if not re.search(_SUFFIX, path) or not workspace.snapshot.is_file(path):
        return
    for root in {site.root for site in sites_of(workspace.scope)}:
        if paths.is_within(path, root) and re.search(_FOLDER, paths.relative(path, root)):
            yield _TEMPLATES, root, True


def template_with_id(workspace: Workspace, site: Site, name: str) -> str | None:
    """Return one of a site's templates in which `id="name"` stands, or None."""
    return workspace.once_with_lookups(_templates_by_id, site.root).get(name)


def _templates_by_id(workspace: Workspace, root: str) -> dict[str, str]:
    templates: dict[str, str] = {}
    for path, _ in workspace.files_defining(_TEMPLATES, root):
        for name in re.findall(_LITERAL_ID, workspace.text(path)):
            templates.setdefault(name.decode(), path)
    return templates
