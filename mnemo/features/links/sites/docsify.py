"""docsify: a script in `index.html` fetches each page, by its path from that file's folder."""

import re
from urllib.parse import parse_qs

from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import FrontMatter
from mnemo.core.model.refs import FROM_ROOT, IN_HTML, INCLUDE, Reach, Ref, Resolution
from mnemo.features.links.addresses import is_route, on_github, split_link
from mnemo.features.links.sites.generator import Generator, paths_beside, paths_from
from mnemo.features.links.sites.options import is_on, switch
from mnemo.features.links.sites.selection import Selection
from mnemo.features.links.sites.settings import Settings, route_of
from mnemo.features.links.sites.site import Doubt, PageFolder, Site, Unknown

_RELATIVE = "relative paths"
_HOME = "home page"
_RELATIVE_PATH = r"""\brelativePath["']?\s*:\s*true"""
# A setting whose value is a path of this site, and so no URL.
_PATH_SETTING = r"""\b%s["']?\s*:\s*["']([\w./-]*)["']"""
# The settings by which a link may be fetched from somewhere else.
_REROUTING = r"""\b(alias|basePath|ext|fallbackLanguages|routes)["']?\s*:"""
_COMMENT = r"(?m)^[ \t]*+//.*"


class Docsify(Generator):
    title = "docsify"
    adds_base = True

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        """Return the site that the script in `index.html` sets up."""
        script = workspace.text(paths.child(root, "index.html")).decode()
        script = re.sub(_COMMENT, "", script)
        pages = _pages_folder(workspace, root, script)
        doubts = [Doubt(Unknown.ANCHORS, "docsify makes its anchors in the browser")]
        if setting := re.search(_REROUTING, script):
            cause = f"docsify's `{setting[1]}`, which is not read, may supply it"
            doubts.append(Doubt(Unknown.PAGES, cause))
        elif script and "$docsify" not in script:
            doubts.append(Doubt(Unknown.PAGES, "docsify's settings are not in `index.html`"))
        home = re.search(_PATH_SETTING % "homepage", script)
        return Site(
            "docsify",
            root,
            (PageFolder(pages),),
            static=(root,),
            slugs="docsify",
            doubts=tuple(doubts),
            options=(
                switch(_RELATIVE, bool(re.search(_RELATIVE_PATH, script))),
                (_HOME, home[1] if home else "README.md"),
            ),
            selection=Selection((pages,)),
        )

    def routes(
        self, site: Site, page_folder: PageFolder, stem: str, front: FrontMatter
    ) -> list[str]:
        """Return a page's route: its path without `.md`, or for a README its folder's."""
        if paths.name(stem) == "README":
            return [route_of(paths.parent(stem))]
        return [f"/{stem}"]

    def candidate_files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        """Return the files that docsify may fetch for an address."""
        pages = site.page_folders[0].folder
        is_page = ref.kind != INCLUDE and (is_route(address) or address.endswith(".md"))
        if not is_page:
            if ref.notation in (IN_HTML, FROM_ROOT):
                # docsify leaves it to the browser, which is at `index.html`.
                return paths_from([site.root], address)
            # An image or an include starts at its page's folder, even with a slash in front.
            return paths_beside(source, address)
        if address == "/":
            return paths_from([pages], site.option(_HOME))
        if address.endswith("/"):
            address += "README.md"
        elif not address.endswith((".md", ".html")):
            address += ".md"
        is_rooted = address.startswith("/") or ref.notation == FROM_ROOT
        if is_on(site, _RELATIVE) and not is_rooted:
            return paths_beside(source, address)
        return paths_from([pages], address)

    def built_url(self, site: Site, ref: Ref, address: str) -> str | None:
        """Return None: nothing is built, so an address can only name a file."""
        return None

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        """Return the file that a reference leads to, with its `?id=` as the fragment."""
        written, _ = split_link(ref.text)
        query = ref.text.partition("#")[0].partition("?")[2]
        if anchors := parse_qs(query).get("id"):
            ref = ref._replace(text=f"{written}#{anchors[0]}")
        located = super().locate(workspace, site, source, ref)
        is_missed = located.reach in (Reach.NO_FILE, Reach.UNKNOWN)
        if is_missed and not on_github(workspace, source, ref.text).dangles:
            # It has no target, so that a repair never writes what works only on GitHub.
            return Resolution(Reach.UNKNOWN, cause="it works on GitHub, though not in docsify")
        return located


def _pages_folder(workspace: Workspace, root: str, script: str) -> str:
    """Return the folder that `basePath` names, if the repository has it, and otherwise `root`."""
    base_path = re.search(_PATH_SETTING % "basePath", script)
    for folder in paths_from([root], base_path[1]) if base_path else ():
        if workspace.snapshot.children(folder):
            return folder
    return root


GENERATOR: Generator = Docsify()
