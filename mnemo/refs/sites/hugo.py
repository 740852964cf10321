"""Hugo: links are URLs, unless `ref` or a theme turns a path into one."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.extract.facts import FrontMatter, Setting
from mnemo.extract.formats import doc_format
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    IN_HTML,
    LINK,
    LOOSE,
    PAGE,
    Reach,
    Ref,
    Resolution,
)
from mnemo.refs.addresses import is_route, split_link
from mnemo.refs.sites.generator import Generator, beside, ref_at, within
from mnemo.refs.sites.settings import Settings, route_of

_TOKEN = (
    r":(year|month|day|sections?|title|slugorfilename|slugorcontentbasename|slug|filename"
    r"|contentbasename)"
)


class Hugo(Generator):
    title, adds_base = "Hugo", True
    suffixes = (".md", ".markdown", ".html", ".adoc", ".org", ".rst")

    def is_root(self, workspace: Workspace, root: str, file: str) -> bool:
        folders = workspace.snapshot.children(root)
        return paths.stem(file) == "hugo" or not {"content", "archetypes", "layouts"}.isdisjoint(
            folders
        )

    def merged(self, root: str, files: Mapping[str, Sequence[Setting]]) -> Iterator[Setting]:
        for path, settings in files.items():
            name = paths.name(path).partition(".")[0]
            under = () if name in ("hugo", "config") else (name,)
            yield from (
                each._replace(keys=under + each.keys) if each.keys[:1] != under else each
                for each in settings
            )

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site | None:
        # Zola's file has the same name.
        if settings.under("base_url") or (
            settings.all
            and not {"baseurl", "title", "theme", "module"} & {n.lower() for n in settings.names()}
        ):
            return None
        default = settings.text("defaultContentLanguage", default="en")
        languages = settings.names("languages")
        pages = settings.folder(root, "contentDir", default="content")
        in_folder = settings.text("defaultContentLanguageInSubdir") == "true"
        mounts = {pages: Mount(pages, f"/{default}/" if in_folder else "/")}
        for each in (each for each in languages if settings.under("languages", each, "contentDir")):
            folder = settings.folder(root, "languages", each, "contentDir")
            mounts[folder] = Mount(
                folder, f"/{each.lower()}/" if in_folder or each != default else "/"
            )
        static = [
            each
            for name in settings.values("staticDir") or ["static"]
            for each in within([root], name)
        ]
        redirected = []
        for row in (
            settings.within("module", "mounts", each) for each in settings.names("module", "mounts")
        ):
            component, _, route = row.text("target").partition("/")
            language = row.text("lang") or "".join(row.values("sites", "matrix", "languages")[:1])
            prefix = language * (in_folder or language != default)
            if component == "content":
                mounts[row.folder(root, "source")] = Mount(
                    row.folder(root, "source"), route_of(prefix, route)
                )
            elif component == "static" and route:
                redirected.append((f"static /{route}/", row.folder(root, "source")))
            elif component == "static":
                static.append(row.folder(root, "source"))
        has_theme = bool(settings.under("theme") or settings.under("module", "imports"))
        has_hook = any(
            "render-link" in path for path in workspace.snapshot.walk(paths.child(root, "layouts"))
        )
        taxonomies = settings.values("taxonomies") or ["tags", "categories"]
        options = {
            "ugly": settings.text("uglyURLs"),
            "cased": settings.text("disablePathToLower"),
            "theme": "true" * has_theme,
            "hook": "true"
            * bool(
                has_theme
                or has_hook
                or languages[1:]
                or settings.under("markup", "goldmark", "renderHooks")
            ),
            "languages": " ".join(
                each.lower() for each in languages if in_folder or each != default
            ),
            "default": default,
            **{
                f"permalink {each.keys[-1]}": each.value
                for each in settings.under("permalinks")
                if len(each.keys) == 2 or "page" in each.keys
            },
        }
        is_open = any("mounts" in each.keys for each in settings.under("module", "imports"))
        return Site(
            "hugo",
            root,
            tuple(sorted(mounts.values(), key=lambda each: not workspace.find(each.folder))),
            static=(*static, paths.child(root, "assets")),
            base=settings.base("baseURL") or "/",
            slugs="hugo",
            generated=("/",)
            if is_open
            else (
                "/page/",
                *(
                    f"/{prefix}{each}/"
                    for each in taxonomies
                    for prefix in ("", *(f"{name}/" for name in languages))
                ),
            ),
            options=(*options.items(), *redirected),
        )

    def pages_setting(self, file: str) -> tuple[str, ...]:
        return ("contentDir",)

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        bare, _, language = stem.rpartition(".")
        prefix = mount.route
        if bare and language in (*site.option("languages").split(), site.option("default")):
            stem, prefix = (
                bare,
                f"/{language}/" if language in site.option("languages").split() else "/",
            )
        *folders, name = stem.split("/")
        is_list = name == "_index"
        if name in ("index", "_index"):
            name = folders.pop() if folders else ""
        slug = "" if is_list else front.text("slug")
        route = route_of(*folders, slug or name)
        if not is_list and (pattern := site.option(f"permalink {folders[0] if folders else '/'}")):
            route = route_of(_permalink(pattern, folders, name, slug, front))
        route = _urlized(site, route)
        route = (
            f"{route[:-1]}.html"
            if site.option("ugly") == "true" and not is_list and name
            else route
        )
        if url := front.text("url"):
            route, prefix = (
                url if url.endswith(".html") else route_of(url),
                "/" if url[0] == "/" else prefix,
            )
        own = prefix + route.lstrip("/")
        folder = paths.parent(own.strip("/"))
        aliases = (
            each if each.startswith("/") else f"/{paths.join(folder, each)}"
            for each in front.values("aliases")
            if each
        )
        return [own, *aliases]

    def implied_routes(self, site: Site, path: str) -> list[str]:
        """A top-level folder is a section, and has a list page."""
        mount = site.mount_of(path) or site.mounts[0]
        section, slash, _ = paths.relative(path, mount.folder).partition("/")
        return [_urlized(site, route_of(mount.route, section))] * bool(slash)

    def ids(self, site: Site, path: str, front: FrontMatter) -> list[str]:
        """`ref` finds a page by its name alone."""
        name = (
            paths.name(paths.parent(path))
            if paths.stem(path) in ("index", "_index")
            else paths.stem(path)
        )
        return [name, f"{name}.md"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        for each in settings.all:
            if each.keys[-1].lower() == "pageref" or (
                each.keys[-1] == "url" and "menu" in f"{each.keys}{path}"
            ):
                yield ref_at(each, LINK, LOOSE)

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        mount = site.mount_of(source) or site.mounts[0]
        roots = [mount.folder, *(each.folder for each in site.mounts)]
        if not is_route(address) and not doc_format(address):
            mounted = [
                file
                for name, folder in site.options
                if name.startswith("static ") and address.startswith(name[7:])
                for file in within([folder], address[len(name) - 7 :])
            ]
            return mounted + (
                within(roots, address) if address[0] == "/" else beside(source, address)
            )
        if ref.kind != PAGE and (
            ref.tie == IN_HTML
            or not site.option("hook")
            or (address[0] == "/" and is_route(address))
        ):
            return []
        is_relative = address.startswith(("./", "../"))
        here = [
            paths.parent(source),
            *[paths.parent(paths.parent(source))] * (paths.stem(source) == "index"),
        ]
        found = within(
            here * (address[0] != "/") + roots * (not is_relative), address.removesuffix(".md")
        )
        language = paths.stem(source).partition(".")[2]
        ends = [
            f"{name}{own}.md"
            for own in dict.fromkeys((f".{language}" * bool(language), ""))
            for name in ("", "/_index", "/index")
        ]
        return [path + end for path in found for end in ends]

    def url(self, site: Site, ref: Ref, address: str) -> str | None:
        """`ref` also finds a section that has no page of its own."""
        return None if ref.kind == PAGE and not is_route(address) else address

    def locate(self, workspace: Workspace, site: Site, source: str, ref: Ref) -> Resolution:
        found = super().locate(workspace, site, source, ref)
        address, _ = split_link(ref.text)
        if (
            found.dangles
            and site.option("theme")
            and address[0] == "/"
            and not (is_route(address) or doc_format(address))
        ):
            return Resolution(Reach.UNKNOWN, cause="the theme may bring it")
        if found.dangles and ref.kind == LINK and site.option("hook") and address[0] == "/":
            # A link hook finds a page by its path, as `ref` does.
            by_path = super().locate(workspace, site, source, ref._replace(kind=PAGE))
            return by_path if by_path.reach == Reach.FOUND else found
        return found


def _urlized(site: Site, route: str) -> str:
    route = re.sub(r"[^\w./~+@#-]", "", re.sub(r"[\s-]*\s[\s-]*", "-", route))
    return route if site.option("cased") == "true" else route.lower()


def _permalink(pattern: str, folders: list[str], name: str, slug: str, front: FrontMatter) -> str:
    year, month, day, *_ = (
        *re.findall(r"[0-9]+", front.text("date").strip("'\"") or name),
        "",
        "",
        "",
    )
    title = front.text("title").strip("'\"").replace("/", "-")
    values = dict(
        year=year,
        month=month,
        day=day,
        section="".join(folders[:1]),
        sections="/".join(folders),
        title=title,
        slug=slug or title,
    )
    return re.sub(
        _TOKEN,
        lambda token: values.get(token[1], slug or name if "slug" in token[1] else name),
        pattern,
    )


GENERATOR = Hugo()
