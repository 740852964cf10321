"""Writing a link to a site's page in the style that it had."""

import re
from collections.abc import Iterator

from mnemo.extract.formats import doc_format
from mnemo.index.sites import Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.refs.addresses import encoded, is_route
from mnemo.refs.sites import generator_of
from mnemo.refs.sites.routes import routes_of

_MAX_STEPS = 6


def site_spellings(
    workspace: Workspace, site: Site, source: str, written: str, was: str, target: str
) -> Iterator[str]:
    """Most do not lead there. The caller takes the first that does."""
    routes, own = routes_of(workspace, site, target), routes_of(workspace, site, source)
    # Each names the target from some root, or from where the link stands.
    roots = [mount.folder for mount in site.mounts if paths.is_within(target, mount.folder)]
    roots += (each for each in (*site.static, site.root, "") if paths.is_within(target, each))
    rooted = [paths.relative(target, root) for root in dict.fromkeys(roots)]
    relative = [paths.relative(target, paths.parent(source))]
    endings = [""]
    if is_route(written) and (routes or doc_format(target)):
        ids = generator_of(site).ids(site, target, workspace.front(target))
        served = [re.sub(r"(?:/index)?\.html\Z", "", route).strip("/") for route in routes[:1]]
        folder = own[0][1:].rpartition("/")[0] if own else ""
        rooted = [*served, *(each.rpartition("\0")[2] for each in ids), *map(_stem, rooted)]
        relative = [*(paths.relative(each, folder) for each in served), *map(_stem, relative)]
        ending = re.search(r"(?:/index)?\.html\Z|/index\Z|/?\Z", written)
        assert ending is not None
        endings = [ending[0], *([".html", "/index.html"] if ".html" in written else []), "/", ""]
    elif routes and doc_format(written):
        # A generator may map this to the page's route, as it does any other.
        relative += [f"{each}.md" for each in map(_stem, relative)]
    # A base, a language or an alias such as `@site/` stays in front.
    steps = written.split("/")[:_MAX_STEPS]
    heads = ["".join(f"{step}/" for step in steps[:count]) for count in reversed(range(len(steps)))]
    absolute = [head + tail for tail in rooted for head in heads if head or steps[0]]
    # Navigation may count from a folder of its own.
    absolute += (tail.split("/", skip)[-1] for tail in rooted[:1] for skip in (1, 2, 3))
    relative = [f"./{each}" if steps[0] == "." and each[0] != "." else each for each in relative]
    is_rooted = written[:1] in "/@" or (steps[1:] and was.endswith(written) and steps[0][:1] != ".")
    bodies = (
        relative
        if steps[0] in (".", "..")
        else absolute + relative
        if is_rooted
        else relative + absolute
    )
    for end in dict.fromkeys(endings):
        for body in dict.fromkeys(bodies):
            yield encoded(body.rstrip("/") + end if body.strip("/") or end else body, written)


def _stem(path: str) -> str:
    return path.rpartition(".")[0]
