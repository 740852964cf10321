"""Inferring a site from where a folder's links would resolve, if GitHub cannot resolve them."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from urllib.parse import unquote

from mnemo.config.schema import GENERIC, SiteRow
from mnemo.extract.formats import doc_format
from mnemo.extract.slugs import heading_anchors
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import LINK
from mnemo.refs.addresses import is_route, on_github, split_link
from mnemo.refs.sites.generic import page_route
from mnemo.refs.sites.settings import route_of

# Fewer links than this may resolve by chance.
_MIN_LINKS, _MIN_ANCHORS = 3, 5
_MAX_BASE_STEPS = 3

# A doc, and a link in it.
_Link = tuple[str, str]


def infer_sites(workspace: Workspace, docs: Sequence[str]) -> Iterator[SiteRow]:
    docs = [path for path in docs if workspace.scope.site_of(path) is None]
    failing = [
        (path, unquote(split_link(ref.text)[0]))
        for path in docs
        for ref in workspace.doc(path).refs
        if ref.kind == LINK and on_github(workspace, path, ref.text).dangles
    ]
    failing = [
        (path, link) for path, link in failing if is_route(link) or link.startswith(("/", "@/"))
    ]
    # The folders in which each route would be a page's.
    roots, flat = defaultdict(set), {paths.stem(path): [path] for path in docs}
    if not failing:
        return
    for path in docs:
        for folder in paths.ancestors(path):
            stem = paths.relative(path, folder).rpartition(".")[0]
            for route in (page_route(stem).lower(), route_of(stem).lower()):
                roots[route].add(folder)
    while found := _best_site(failing, roots, flat):
        folder, base = found
        assets = [
            link for path, link in failing if paths.is_within(path, folder) and not is_route(link)
        ]
        yield SiteRow(GENERIC, folder, _static_folders(workspace, assets, folder) or None, base)
        failing = [(path, link) for path, link in failing if not paths.is_within(path, folder)]


def hyphenated_folders(workspace: Workspace, docs: Sequence[str]) -> list[str]:
    """The top folders in which more links spell `NO_DEV` as `#no-dev` than as GitHub does."""
    votes = Counter[str]()

    @cache
    def anchors(page: str) -> tuple[set[str], set[str]]:
        titles = [heading.title for heading in workspace.headings(page)]
        own, other = (heading_anchors(titles, style) for style in ("github", "vitepress"))
        return set().union(*own) - set().union(*other), set().union(*other) - set().union(*own)

    for path in (p for p in docs if "/" in workspace.show(p) and not workspace.scope.site_of(p)):
        top = workspace.show(path).partition("/")[0]
        for ref in (each for each in workspace.doc(path).refs if each.kind == LINK):
            for page, name in on_github(workspace, path, ref.text).found if "#" in ref.text else ():
                if doc_format(page) and name not in workspace.doc(page).anchors:
                    votes[top] += name in anchors(page)[1]
                elif doc_format(page):
                    votes[top] -= name in anchors(page)[0]
    return [f"{top}/" for top, lead in votes.items() if lead >= _MIN_ANCHORS]


def _best_site(
    failing: Sequence[_Link], roots: dict[str, set[str]], flat: dict[str, list[str]]
) -> tuple[str, str] | None:
    """The folder and base under which most links resolve, if they are most of that folder's."""
    votes, relative = Counter[tuple[str, str]](), Counter[str]()
    pages = [(path, link) for path, link in failing if is_route(link) or doc_format(link)]
    totals = Counter(folder for path, _ in pages for folder in paths.ancestors(path))
    for path, link in pages:
        stem = link.rpartition(".")[0] if doc_format(link) or link.endswith(".html") else link
        if not link.startswith(("/", "@/")):
            # From the file's folder, or from the page's own URL.
            options = (paths.join(at, stem) for at in (paths.parent(path), path.rpartition(".")[0]))
            targets = [
                each for each in options if each and "" in roots.get(page_route(each).lower(), ())
            ]
            if not targets and link.endswith(".html"):
                # Some generators put every page in one folder.
                targets = flat.get(paths.name(stem), [])
            relative.update(
                f for each in targets[:1] for f in paths.ancestors(path) if paths.is_within(each, f)
            )
            continue
        steps = stem.lstrip("@").strip("/").split("/")
        for count in range(min(len(steps), _MAX_BASE_STEPS + 1)):
            folders = roots.get(page_route("/".join(steps[count:])).lower(), ())
            votes.update((f, route_of(*steps[:count])) for f in folders if paths.is_within(path, f))
    scores = {(folder, base): count + relative[folder] for (folder, base), count in votes.items()}
    scores = {(folder, "/"): count for folder, count in relative.items()} | scores
    likely = [
        each
        for each, score in scores.items()
        if score >= _MIN_LINKS and score * 2 > totals[each[0]]
    ]
    return max(
        likely,
        key=lambda each: (scores[each], votes[each], len(each[0]) - 2 * len(each[1])),
        default=None,
    )


def _static_folders(workspace: Workspace, assets: Sequence[str], pages: str) -> tuple[str, ...]:
    wanted = {link for link in assets if not doc_format(link)}
    by_name = defaultdict(list)
    for link in wanted:
        by_name[paths.name(link)].append(link)
    files = workspace.snapshot.walk() if wanted else ()
    found = Counter(
        f"/{path}"[1 : -len(link)]
        for path in files
        for link in by_name.get(paths.name(path), ())
        if f"/{path}".endswith(link)
    )
    best = [folder for folder, _ in sorted(found.items(), key=lambda item: (-item[1], item[0]))[:1]]
    return (*best, pages) if best and best != [pages] else ()
