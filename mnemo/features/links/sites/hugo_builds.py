"""The front matter by which Hugo leaves a page out: its own, or what a section hands down."""

import re
from collections.abc import Iterator

from mnemo.core.index.workspace import Definition, NameKind, Workspace
from mnemo.core.model import paths
from mnemo.features.links.sites.settings import Settings, is_index
from mnemo.features.links.sites.site import PageFolder
from mnemo.formats.markdown.frontmatter import front_matter_span

# By key and page, the value that the page states for itself, and the one that it hands down.
_STATED = NameKind("stated build option", str)
_CASCADED = NameKind("cascaded build option", str)
_DRAFT, _RENDER = "draft", "render"
# Few pages have such a key, so the others' front matter is not parsed.
_NESTED_KEY = rb"(?mi)^\[*(?:cascade|_?build)\b"
# The value of a cascade that applies only to some pages, which are not worked out.
_FOR_SOME = "for some"


def build_definitions(workspace: Workspace, path: str) -> Iterator[Definition]:
    """Yield what a page's `build` and its `cascade` say about drafts and rendering."""
    settings = _nested_front_matter(workspace.text(path))
    if render := _render_option(settings):
        yield _STATED, f"{_RENDER} {path}", render
    cascade = settings.within("cascade")
    if any(is_index(name) or "target" in name for name in cascade.names()):
        values = dict.fromkeys((_DRAFT, _RENDER), _FOR_SOME)
    else:
        values = {_DRAFT: cascade.text(_DRAFT).lower(), _RENDER: _render_option(cascade)}
    for key, value in values.items():
        if value:
            yield _CASCADED, f"{key} {path}", value


def _nested_front_matter(page: bytes) -> Settings:
    header = front_matter_span(page)
    if header is None or not re.compile(_NESTED_KEY).search(page, header.start, header.end):
        return Settings(())
    from mnemo.formats.settings import read_settings

    name = "page.toml" if page.startswith(b"+++") else "page.yaml"
    return Settings(read_settings(page[header.start : header.end], name).settings)


def _render_option(settings: Settings) -> str:
    return (settings.text("build", _RENDER) or settings.text("_build", _RENDER)).lower()


def is_never_rendered(workspace: Workspace, page_folder: PageFolder, path: str) -> bool:
    """Return whether a page has `render: never`, by itself or from a section above it."""
    stated = workspace.definition_in(_STATED, f"{_RENDER} {path}", path)
    return (stated or _cascaded(workspace, page_folder, path, _RENDER)) in ("never", "false")


def is_draft_by_cascade(workspace: Workspace, page_folder: PageFolder, path: str) -> bool:
    """Return whether a section makes a draft of a page that does not say what it is."""
    if _cascaded(workspace, page_folder, path, _DRAFT) != "true":
        return False
    return all(field.key.lower() != _DRAFT for field in workspace.front_matter(path).fields)


def _cascaded(workspace: Workspace, page_folder: PageFolder, path: str, key: str) -> str:
    """Return the value that the nearest section in a page's language hands down, or ""."""
    _, dot, language = paths.stem(path).partition(".")
    for folder in paths.ancestors(path):
        section = paths.child(folder, f"_index{dot}{language}.md")
        if value := workspace.definition_in(_CASCADED, f"{key} {section}", section):
            return value
        if folder == page_folder.folder:
            break
    return ""
