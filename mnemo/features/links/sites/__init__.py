"""Documentation sites: the one table of generators, and a module for each.

To add a generator, write a module with a subclass of `Generator`, and add its row here. One that
is only recognised needs no module, but a row in `recognised_rows.py`.
"""

from __future__ import annotations

import re
from collections.abc import Callable
from functools import cache, partial
from typing import TYPE_CHECKING, NamedTuple

from mnemo.features.links.sites.recognised_rows import RECOGNISED, SCRIPT_SUFFIXES, RecognisedRow
from mnemo.features.links.sites.signs import Sign

if TYPE_CHECKING:
    from mnemo.features.links.sites.generator import Generator
    from mnemo.features.links.sites.site import Site

# The kinds of site that have no row: that of any other generator, and a folder that is no site
# because it is only read on GitHub.
GENERIC = "generic"
NO_SITE = "github"

_SCRIPT_OR_JSON = (*SCRIPT_SUFFIXES, ".json")
_YAML = (".yml", ".yaml")
_DATA = (".toml", *_YAML, ".json")


class FilePattern(NamedTuple):
    """The paths that are made of a match for the regex `stem`, and then one of `suffixes`."""

    stem: str
    suffixes: tuple[str, ...]

    def matches(self, path: str) -> bool:
        """Return whether the path is a full match for the regex `stem`, plus one of `suffixes`."""
        for suffix in self.suffixes:
            if path.endswith(suffix) and re.fullmatch(self.stem, path.removesuffix(suffix)):
                return True
        return False


class GeneratorRow(NamedTuple):
    """A generator in the table. The paths of its files are relative to the root of a site."""

    # The `kind` of its sites, as a `[[sites]]` row writes it.
    name: str
    load: Callable[[], Generator]
    # The paths that its main settings file may have.
    main_files: tuple[str, ...]
    # The files that hold more of its settings, such as a sidebar.
    companions: tuple[FilePattern, ...] = ()
    # What tells a main file with a common name from another tool's.
    sign: Sign = Sign()


def _files(stems: list[str], suffixes: tuple[str, ...]) -> tuple[str, ...]:
    """Return a file name for each stem with each suffix, as in `hugo.toml` and `hugo.yaml`."""
    files: list[str] = []
    for stem in stems:
        files += [stem + suffix for suffix in suffixes]
    return tuple(files)


def _vitepress() -> Generator:
    from mnemo.features.links.sites.vitepress import GENERATOR

    return GENERATOR


def _docusaurus() -> Generator:
    from mnemo.features.links.sites.docusaurus import GENERATOR

    return GENERATOR


def _starlight() -> Generator:
    from mnemo.features.links.sites.starlight import GENERATOR

    return GENERATOR


def _astro() -> Generator:
    from mnemo.features.links.sites.astro import GENERATOR

    return GENERATOR


def _mintlify() -> Generator:
    from mnemo.features.links.sites.mintlify import GENERATOR

    return GENERATOR


def _mkdocs() -> Generator:
    from mnemo.features.links.sites.mkdocs import GENERATOR

    return GENERATOR


def _sphinx() -> Generator:
    from mnemo.features.links.sites.sphinx import GENERATOR

    return GENERATOR


def _hugo() -> Generator:
    from mnemo.features.links.sites.hugo import GENERATOR

    return GENERATOR


def _mdbook() -> Generator:
    from mnemo.features.links.sites.mdbook import GENERATOR

    return GENERATOR


def _jekyll() -> Generator:
    from mnemo.features.links.sites.jekyll import GENERATOR

    return GENERATOR


def _antora() -> Generator:
    from mnemo.features.links.sites.antora import GENERATOR

    return GENERATOR


def _zola() -> Generator:
    from mnemo.features.links.sites.zola import GENERATOR

    return GENERATOR


def _quarto() -> Generator:
    from mnemo.features.links.sites.quarto import GENERATOR

    return GENERATOR


def _docsify() -> Generator:
    from mnemo.features.links.sites.docsify import GENERATOR

    return GENERATOR


def _github_wiki() -> Generator:
    from mnemo.features.links.sites.github_wiki import GENERATOR

    return GENERATOR


def _recognised(row: RecognisedRow) -> Generator:
    from mnemo.features.links.sites.recognised import Recognised

    return Recognised(row)


def _generic() -> Generator:
    from mnemo.features.links.sites.generic import GENERATOR

    return GENERATOR


# Where two generators have the same folder of pages, the earlier row wins.
GENERATORS = (
    GeneratorRow(
        "vitepress",
        _vitepress,
        _files([".vitepress/config", ".vitepress/config/index"], SCRIPT_SUFFIXES),
        companions=(FilePattern(r"\.vitepress/(?!theme/|cache/|dist/).*", _SCRIPT_OR_JSON),),
    ),
    GeneratorRow(
        "docusaurus",
        _docusaurus,
        _files(["docusaurus.config"], SCRIPT_SUFFIXES),
        companions=(
            # Such as `sidebars.js`, or `versioned_sidebars/version-1.0-sidebars.json`.
            FilePattern(r"[^/]*[sS]idebar(?:[^/]*/[^/]*[sS]idebar)?[^/]*", _SCRIPT_OR_JSON),
            FilePattern(r"[^/]*versions", (".json",)),
        ),
    ),
    GeneratorRow(
        "starlight",
        _starlight,
        _files(["astro.config"], SCRIPT_SUFFIXES),
        companions=(FilePattern(r"[^/]*sidebar[^/]*", _SCRIPT_OR_JSON),),
    ),
    GeneratorRow("astro", _astro, _files(["astro.config"], SCRIPT_SUFFIXES)),
    GeneratorRow("mintlify", _mintlify, ("docs.json", "mint.json")),
    GeneratorRow(
        "mkdocs",
        _mkdocs,
        (*_files(["mkdocs", ".mkdocs", "properdocs"], _YAML), "zensical.toml"),
        companions=(FilePattern(r"mkdocs[^/]*", _YAML),),
    ),
    GeneratorRow("sphinx", _sphinx, ("conf.py",)),
    GeneratorRow(
        "hugo",
        _hugo,
        _files(["hugo", "config", "config/_default/hugo", "config/_default/config"], _DATA),
        companions=(FilePattern(r"config/_default/[^/]*", _DATA),),
    ),
    GeneratorRow("mdbook", _mdbook, ("book.toml",)),
    GeneratorRow("antora", _antora, ("antora.yml",)),
    GeneratorRow("zola", _zola, ("zola.toml", "config.toml")),
    GeneratorRow(
        "quarto",
        _quarto,
        _files(["_quarto"], _YAML),
        companions=(FilePattern(r"_quarto-[^/]*", _YAML),),
    ),
    GeneratorRow(
        "docsify",
        _docsify,
        ("index.html",),
        sign=Sign(
            rb"\$docsify\b|/docsify(?:@|(?:\.min)?\.js)",
            beside=(".nojekyll", "_sidebar.md", "_navbar.md", "_coverpage.md", "README.md"),
        ),
    ),
    GeneratorRow("jekyll", _jekyll, ("_config.yml", "_config.yaml", "_config.toml")),
    GeneratorRow(
        "github-wiki", _github_wiki, ("_Sidebar.md", "_Footer.md"), sign=Sign(beside=("Home.md",))
    ),
    *(
        GeneratorRow(row.name, partial(_recognised, row), row.files, sign=row.sign)
        for row in RECOGNISED
    ),
)
SITE_KINDS = tuple(sorted(row.name for row in GENERATORS))


@cache
def generator_named(kind: str) -> Generator:
    """Return the generator for a kind of site. Its module is loaded only when a site needs it."""
    if kind in (GENERIC, NO_SITE):
        return _generic()
    for row in GENERATORS:
        if row.name == kind:
            return row.load()
    raise ValueError(f"no site generator is named {kind}")


def generator_of(site: Site) -> Generator:
    """Return the rules of the tool that builds the site, such as Hugo or MkDocs."""
    return generator_named(site.kind)
