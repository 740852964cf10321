"""The generators that are only recognised: for each, its settings file and its pages.

Every commit imports this table, so it holds only data. `recognised.py` reads it.
"""

from typing import NamedTuple

from mnemo.features.links.sites.signs import Sign

SCRIPT_SUFFIXES = (".js", ".cjs", ".mjs", ".ts", ".cts", ".mts")


class PageList(NamedTuple):
    """Where a generator is told which docs to publish."""

    # A regex whose matched group holds paths or globs. A match without a group is passed over.
    pattern: str
    # The file in the folder of pages that has the list, if the settings file does not.
    file: str = ""
    # Without a list, every doc in the folder is published.
    is_optional: bool = False


class RecognisedRow(NamedTuple):
    """A generator whose rules mnemo does not copy. Paths are relative to the root of a site."""

    title: str
    # The paths that its settings file may have.
    files: tuple[str, ...]
    sign: Sign = Sign()
    # Its folders of pages. Those that do not exist are passed over.
    folders: tuple[str, ...] = (".",)
    # The settings that name folders of pages: in place of `folders`, and besides them.
    moved_by: str = ""
    extended_by: str = ""
    page_list: PageList | None = None
    # The README at the repository's top is a page, if a folder or the list takes it in.
    shows_readme: bool = False
    # The folders whose files are served as they are, in the root or in the folder of pages.
    static: tuple[str, ...] = ()
    # The route of a folder of pages, in which `{folder}` is its name, and a setting that has the
    # route of the first.
    route: str = "/"
    routed_by: str = ""
    # How a page's route ends: with a slash, `.html` or nothing.
    ending: str = "/"
    # The `1.` of `1.setup.md` only sorts, and is not in the route.
    drops_numbers: bool = False
    # It serves all pages from one folder, so that a file's name is enough to find one.
    is_flat: bool = False
    # What starts a path from the site's root.
    root_alias: str = ""
    # A regex for the destinations that are no paths.
    no_path: str = ""

    @property
    def name(self) -> str:
        """The `kind` of its sites: `jupyter-book` for Jupyter Book."""
        return self.title.lower().replace(" ", "-")


def _script(*stems: str) -> tuple[str, ...]:
    """Return the names that a file may have in JavaScript and in TypeScript."""
    files: list[str] = []
    for stem in stems:
        files += [stem + suffix for suffix in SCRIPT_SUFFIXES]
    return tuple(files)


# `[Title](page.md)`
_SUMMARY = PageList(r"\]\(<?([^()<>#\n]+\.md)", "SUMMARY.md", is_optional=True)
# `extras: ~w(a.md)`, or any quoted doc but those that are only packed as the package's `files`.
_EXTRAS = PageList(r'files: *\[[^\[\]]*+|extras: *~w[(\[]([^()\[\]]*+)|"([^"\n]+\.md)"')

RECOGNISED = (
    RecognisedRow(
        "Bridgetown",
        ("bridgetown.config.yml",),
        folders=("src",),
    ),
    RecognisedRow(
        "DocFX",
        ("docfx.json",),
        extended_by="src",
        page_list=PageList(r'"files"\s*:\s*(?:\[([^\[\]]*+)|"([^"]*+))'),
        shows_readme=True,
        root_alias="~/",
        ending=".html",
    ),
    RecognisedRow(
        "Documenter",
        ("make.jl",),
        Sign(rb"\bDocumenter"),
        folders=("src",),
        no_path=r"@(?:ref|extref|id|cite\w*)\b.*",
    ),
    RecognisedRow(
        "dumi",
        _script(".dumirc"),
        folders=("docs",),
        static=("public",),
        ending="",
    ),
    RecognisedRow(
        "Eleventy",
        _script(".eleventy", "eleventy.config"),
        moved_by="input|setInputDirectory",
        static=("public",),
    ),
    RecognisedRow(
        "Fern",
        ("docs.yml",),
        Sign(beside=("fern.config.json",)),
        ending="",
    ),
    RecognisedRow(
        "Fumadocs",
        _script("source.config"),
        Sign(rb"fumadocs"),
        folders=("content/docs",),
        extended_by="dir",
        static=("public",),
        route="/{folder}/",
        ending="",
    ),
    RecognisedRow(
        "Gatsby",
        _script("gatsby-config"),
        folders=("src/pages",),
        extended_by="path",
        static=("static",),
    ),
    RecognisedRow(
        "GitBook",
        (".gitbook.yaml", ".gitbook.yml", "SUMMARY.md"),
        Sign(beside=(".gitbook",), only_for=("SUMMARY.md",)),
        moved_by="root",
        page_list=_SUMMARY,
        shows_readme=True,
        ending="",
    ),
    RecognisedRow(
        "Hexo",
        ("_config.yml",),
        Sign(rb"(?m)^source_dir:"),
        moved_by="source_dir",
        ending=".html",
    ),
    RecognisedRow(
        "HonKit",
        ("book.json",),
        Sign(rb'"(?:gitbook|honkit|plugins|pluginsConfig|structure|root)"\s*:'),
        moved_by="root",
        page_list=_SUMMARY._replace(is_optional=False),
        shows_readme=True,
        ending=".html",
    ),
    RecognisedRow(
        "Jupyter Book",
        ("_toc.yml",),
        Sign(beside=("_config.yml",)),
        page_list=PageList(r"\b(?:root|file|glob): *(\S+)"),
        shows_readme=True,
        ending=".html",
    ),
    RecognisedRow(
        "MyST",
        ("myst.yml",),
        page_list=PageList(r"\b(?:file|pattern): *(\S+)", is_optional=True),
        ending="",
        drops_numbers=True,
    ),
    RecognisedRow(
        "Nextra",
        _script("next.config"),
        Sign(rb"""["']nextra["']"""),
        folders=("content", "src/content", "pages", "src/pages", "app", "src/app"),
        static=("public",),
        routed_by="contentDirBasePath",
        ending="",
    ),
    RecognisedRow(
        "Nuxt Content",
        _script("nuxt.config"),
        Sign(rb"""@nuxt/content|\bdocus["']"""),
        folders=("content",),
        static=("public",),
        ending="",
        drops_numbers=True,
    ),
    RecognisedRow(
        "Observable Framework",
        _script("observablehq.config"),
        folders=("src",),
        moved_by="root",
        ending="",
    ),
    RecognisedRow(
        "Pelican",
        ("pelicanconf.py",),
        folders=("content",),
        moved_by="PATH",
        ending=".html",
    ),
    RecognisedRow(
        "pkgdown",
        ("_pkgdown.yml", "_pkgdown.yaml", "pkgdown/_pkgdown.yml"),
        folders=("vignettes",),
        route="/articles/",
        ending=".html",
    ),
    RecognisedRow(
        "Redocly",
        ("redocly.yaml",),
        # Without a sidebar, the file only sets up a linter of API descriptions.
        Sign(beside=("sidebars.yaml",)),
        static=("static",),
        ending="",
    ),
    RecognisedRow(
        "Retype",
        ("retype.yml", "retype.yaml", "retype.json"),
        moved_by="input",
        shows_readme=True,
    ),
    RecognisedRow(
        "Rspress",
        _script("rspress.config"),
        folders=("docs",),
        moved_by="root",
        static=("public",),
        ending=".html",
    ),
    RecognisedRow(
        "Vocs",
        (*_script("vocs.config"), "vocs.config.tsx"),
        folders=("docs/pages", "src/pages"),
        static=("docs/public", "public"),
        ending="",
    ),
    RecognisedRow(
        "VuePress",
        (*_script(".vuepress/config"), ".vuepress/config.yml", ".vuepress/config.toml"),
        shows_readme=True,
        static=(".vuepress/public",),
        ending=".html",
    ),
    RecognisedRow(
        "Writerside",
        ("writerside.cfg",),
        folders=("topics",),
        static=("images",),
        is_flat=True,
    ),
    # These two document code, and may share the repository's top with a site, which then wins.
    RecognisedRow(
        "ExDoc",
        ("mix.exs",),
        Sign(rb":ex_doc\b"),
        page_list=_EXTRAS,
        shows_readme=True,
        is_flat=True,
        # A module or a function.
        no_path=r"`.+`",
    ),
    RecognisedRow(
        "Doxygen",
        ("Doxyfile", "Doxyfile.in"),
        page_list=PageList(r"(?m)^INPUT *\+?=((?:\\\n|.)*+)"),
    ),
)
