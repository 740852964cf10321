"""The file that a link names, on GitHub or in the site that its doc belongs to."""

from collections.abc import Iterator
from urllib.parse import unquote

from mnemo.extract import formats
from mnemo.index import names
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import FOREIGN, INCLUDE, LINK, LOOSE, PAGE, Reach, Ref, Resolution
from mnemo.refs.addresses import is_route, lexical_aim, on_github, plain_address, split_link
from mnemo.refs.sites import generator_of, stand_ins

# Includes may loop, and a file may be included by any number of pages.
MAX_INCLUDES = 50
# Until sites were found by their settings, these values of `links.slugs` stood for one.
_SITE_STYLES = ("mkdocs", "docusaurus")


def locate(workspace: Workspace, source: str, link: str) -> Resolution:
    return locate_ref(workspace, source, Ref(LINK, link, 0, 0))


def locate_ref(workspace: Workspace, source: str, ref: Ref) -> Resolution:
    """Its fragment is not looked up."""
    (written, _), site = split_link(ref.text), workspace.scope.site_of(source)
    if site and written:
        found = generator_of(site).locate(workspace, site, source, ref)
    elif ref.kind == LINK or (ref.kind == INCLUDE and written[:1] not in "/@"):
        found = on_github(workspace, source, ref.text)
    else:
        return FOREIGN
    if found.reach != Reach.NO_FILE:
        return found
    if stand_ins.is_stand_in(workspace, source, written):
        return FOREIGN
    if site or not (is_route(written) or written.startswith("/") or ref.tie == LOOSE):
        return found
    # Whatever shows this doc has routes of its own.
    is_styled = workspace.scope.slug_style(source) in _SITE_STYLES
    if not is_styled and formats.doc_format(source) not in (formats.MDX, formats.RST):
        return found
    stem, _, fragment = ref.text.partition("#")
    pages = (f"{stem.rstrip('/').removesuffix('.html')}{end}#{fragment}" for end in (".md", ".mdx"))
    guesses = (on_github(workspace, source, page) for page in pages)
    return next((each for each in guesses if each.reach == Reach.FOUND), Resolution(Reach.UNKNOWN))


def spellings(workspace: Workspace, source: str, ref: Ref, was: str, target: str) -> Iterator[str]:
    """Paths that may lead from `source` to `target`, the most like the reference's first."""
    # A link within a page that has been split takes the form of a link to a file.
    written = unquote(split_link(ref.text)[0]) or paths.name(source)
    if (site := workspace.scope.site_of(source)) and paths.join("", target) is not None:
        from mnemo.refs.sites.spelling import site_spellings

        yield from site_spellings(workspace, site, source, written, was, target)
        if ref.text.startswith("#"):
            yield from site_spellings(workspace, site, source, "/", was, target)
    elif is_route(written) and formats.doc_format(target) and not formats.doc_format(written):
        stem = target.rpartition(".")[0]
        yield plain_address(source, written, stem + ".html" * written.endswith(".html"))
    yield plain_address(source, written, target)


def aim_of(workspace: Workspace, source: str, ref: Ref) -> str | None:
    """The path that an address asks for, whether or not anything is there."""
    written, _ = split_link(ref.text)
    if not written or ref.tie == LOOSE or stand_ins.is_stand_in(workspace, source, written):
        return None
    if site := workspace.scope.site_of(source):
        return generator_of(site).aim(workspace, site, source, ref)
    if ref.kind == PAGE or written[0] == "@":
        return None
    return lexical_aim(source, unquote(written))


def includers(workspace: Workspace, path: str) -> list[str]:
    """The pages that this file becomes part of, directly or in turn."""
    if not workspace.scope.sites:
        return []
    found = [path]
    for current in found:
        holders = workspace.holders(names.INCLUDED, current)
        found += [each.path for each in holders if each.path not in found][
            : MAX_INCLUDES - len(found)
        ]
    return found[1:]
