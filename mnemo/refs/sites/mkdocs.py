"""MkDocs, with Material: links name files, and anything else is left to the browser."""

import re
from collections.abc import Iterator, Mapping, Sequence

from mnemo.extract.facts import FrontMatter, Setting
from mnemo.extract.formats import doc_format
from mnemo.index.sites import Mount, Site
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.refs import (
    IN_HTML,
    INCLUDE,
    PAGE,
    Ref,
)
from mnemo.refs.sites.generator import MAKES_FILES, Generator, beside, ref_at, within
from mnemo.refs.sites.settings import Settings, route_of

# The plug-ins that are known to add no page, or whose pages are allowed for below.
_PLAIN = (
    r"search|social|mike|minify|redirects|git|awesome|literate-nav|section-index|mkdocstrings|autorefs"
    r"|i18n|macros|include|exclude|glightbox|tags|blog|meta|privacy|offline|optimize|typeset|rss|info"
    r"|llmstxt|mermaid|markdownextradata|markdown-exec|table-reader|htmlproofer|new-tab|print-site"
    r"|coverage|spellcheck|group"
)


class MkDocs(Generator):
    title = "MkDocs"
    suffixes = (".md", ".markdown", ".ipynb")

    def merged(self, root: str, files: Mapping[str, Sequence[Setting]]) -> Iterator[Setting]:
        main = next(iter(files.values()), ())
        # Zensical keeps the same settings in one table.
        yield from (each._replace(keys=each.keys[each.keys[:1] == ("project",) :]) for each in main)
        for parent in (each.value for each in main if each.keys == ("INHERIT",)):
            inherited = files.get(paths.join(root, parent) or "")
            yield from (
                [Setting(("hooks", "[0]"), parent), Setting(("slugify",), parent)]
                if inherited is None
                else inherited
            )

    def site(self, workspace: Workspace, root: str, settings: Settings) -> Site:
        pages = settings.folder(root, "docs_dir", default="docs")
        plugins, extensions = (
            " ".join(settings.listed(key)) for key in ("plugins", "markdown_extensions")
        )
        locales = [
            each.value
            for each in settings.all
            if each.keys[-1:] == ("locale",) and "languages" in each.keys
        ]
        defaults = {
            each.keys[:-1]
            for each in settings.all
            if each.keys[-1:] == ("default",) and each.value == "true"
        }
        default = next(
            (
                each.value
                for each in settings.all
                if each.keys[-1:] == ("locale",) and each.keys[:-1] in defaults
            ),
            "en",
        )
        bases = [
            each.value for each in settings.all if "base_path" in each.keys and each.is_literal
        ]
        options = {
            "directories": settings.text(
                "use_directory_urls", default="true", unknown="true"
            ).lower(),
            "snippets": "\n".join(
                within([root], each)[0] if within([root], each) else "" for each in bases or ["."]
            ),
            "language": default * bool(locales),
            "absolute": "true" * ("relative_to_docs" in settings.values("validation")),
            "labels": "any"
            * bool(
                re.search("mkdocstrings|autorefs", plugins)
                or any("auto_append" in each.keys for each in settings.all)
            ),
        }
        is_open = settings.has_other(_PLAIN, "plugins") or settings.under("hooks")
        theme = within([root], settings.text("theme", "custom_dir", unknown=""))
        return Site(
            "mkdocs",
            root,
            (Mount(pages),),
            static=(pages, *(each for each in theme if each != root)),
            base=settings.base("site_url", default=""),
            slugs=_slugs(settings, "emoji" in extensions),
            locales=("", *locales) if locales else (),
            generated=(
                "/assets/",
                "/search/",
                *("/blog/",) * ("blog" in plugins),
                *("/",) * ("mike" in plugins or "coverage" in plugins),
            ),
            options=(*options.items(), *[MAKES_FILES] * bool(is_open)),
        )

    def pages_setting(self, file: str) -> tuple[str, ...]:
        return ("project", "docs_dir") if file.endswith(".toml") else ("docs_dir",)

    def routes(self, site: Site, mount: Mount, stem: str, front: FrontMatter) -> list[str]:
        bare, _, language = stem.rpartition(".")
        stem = f"{language}/{bare}" if bare and language in site.locales else stem
        stem = stem.removeprefix(f"{site.option('language')}/")
        if paths.name(stem) in ("index", "README"):
            return [route_of(paths.parent(stem))]
        return [f"/{stem}/" if site.option("directories") == "true" else f"/{stem}.html"]

    def navigation(self, site: Site, path: str, settings: Settings) -> Iterator[Ref]:
        for each in (*settings.under("nav"), *settings.under("project", "nav")):
            if (
                path == site.files[0]
                and doc_format(each.value)
                and not re.search(r"[*|]", each.value)
            ):
                yield ref_at(each, PAGE)
        moved = (each for each in settings.all if "redirect_maps" in each.keys)
        yield from (
            ref_at(
                each._replace(
                    value=(page := each.value.partition("#")[0]),
                    end=each.start + len(page.encode()),
                ),
                PAGE,
            )
            for each in moved
        )

    def redirects(self, site: Site, settings: Settings) -> Iterator[tuple[str, str]]:
        yield from super().redirects(site, settings)
        for each in (each for each in settings.all if "redirect_maps" in each.keys):
            old = self.routes(
                site, site.mounts[0], each.keys[-1].removesuffix(".md"), FrontMatter()
            )
            yield old[0], "#"

    def files(self, site: Site, source: str, ref: Ref, address: str) -> list[str]:
        pages = site.mounts[0].folder
        if ref.kind == INCLUDE:
            found = within(site.option("snippets").split("\n"), address)
            return beside(source, address) + found if address.startswith(".") else found
        is_rooted = ref.kind == PAGE or (address.startswith("/") and site.option("absolute"))
        if ref.tie == IN_HTML or (address.startswith("/") and not is_rooted):
            return []
        found = within([pages], address) if is_rooted else beside(source, address)
        return [
            each
            for path in found
            if paths.is_within(path, pages)
            for each in _translations(site, source, path)
        ]


def _translations(site: Site, source: str, path: str) -> list[str]:
    """With the i18n plug-in, a link names the file in its own language, or else the default's."""
    pages, default = site.mounts[0].folder, site.option("language")
    if not default:
        return [path]
    (stem, _, suffix), own = path.rpartition("."), paths.stem(source).rpartition(".")[2]
    first, _, rest = paths.relative(path, pages).partition("/")
    inner = rest if first in site.locales else paths.relative(path, pages)
    folders = [paths.child(pages, f"{default}/{inner}"), paths.child(pages, inner)]
    return [
        *[f"{stem}.{own}.{suffix}"] * (own in site.locales),
        path,
        f"{stem}.{default}.{suffix}",
        *folders,
    ]


def _slugs(settings: Settings, has_emoji: bool) -> str:
    given = " ".join(
        each.value
        for each in settings.all
        if "slugify" in each.keys
        and "pymdownx.tabbed" not in each.keys
        and "plugins" not in each.keys
    )
    if any(each.keys[-2:] == ("toc", "separator") and each.value != "-" for each in settings.all):
        return "any"
    if not given:
        return "mkdocs-emoji" if has_emoji else "mkdocs"
    if "slugify_unicode" in given:
        return "mkdocs-unicode"
    if "pymdownx.slugs" not in given or re.search("encoded|gfm|ascii|fold|true", given):
        return "any"
    return "pymdownx-lower" if re.search(r"lower|uslugify\b", given) else "pymdownx"


GENERATOR = MkDocs()
