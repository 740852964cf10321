"""The table of site generators, and what is derived from its rows."""

import pytest

from harness import TOML
from mnemo.core.engine.gate import Gate
from mnemo.features import FEATURES
from mnemo.features.links.scope import site_of
from mnemo.features.links.sites import GENERATORS, FilePattern, GeneratorRow, generator_named
from mnemo.features.links.sites.landmarks import LandmarkFilter, Landmarks

LANDMARKS = {
    ".vitepress/config.mts",
    ".vitepress/config/index.js",
    ".vitepress/nav/en.json",
    "docusaurus.config.cjs",
    "apiSidebars.ts",
    "versioned_sidebars/version-1.0-sidebars.json",
    "api_versions.json",
    "astro.config.mjs",
    "docs.json",
    "mint.json",
    ".mkdocs.yaml",
    "mkdocs.base.yml",
    "properdocs.yml",
    "zensical.toml",
    "conf.py",
    "hugo.json",
    "config.toml",
    "config/_default/menus.yaml",
    "book.toml",
    "_config.yml",
    "_redirects",
    "netlify.toml",
    "vercel.json",
}
OTHER_FILES = {"a.md", "sidebar.md", "myconf.py", "tsconfig.json", ".vitepress/theme/index.ts"}


@pytest.mark.parametrize("folder", ["", "web/site/"])
def test_the_filter_passes_only_the_files_that_rows_name(folder):
    paths = [folder + file for file in LANDMARKS | OTHER_FILES]
    assert LandmarkFilter(GENERATORS).select(paths) == {folder + file for file in LANDMARKS}


def test_a_new_row_is_enough_for_its_files_to_be_found():
    row = GeneratorRow("loom", object, ("Loomfile",), (FilePattern(r"warp-[^/]*", (".ini",)),))
    paths = ["a/Loomfile", "a/warp-1.ini", "a/weft.ini", "a/warp-1.md"]
    assert LandmarkFilter([row]).select(paths) == {"a/Loomfile", "a/warp-1.ini"}


@pytest.mark.parametrize("row", GENERATORS, ids=lambda row: row.name)
def test_a_row_loads_the_generator_of_its_name(row):
    assert generator_named(row.name).title.lower().replace(" ", "-") == row.name


def site_at(repo, path):
    with Gate(FEATURES, str(repo.root)) as gate:
        return gate.read(lambda workspace: site_of(workspace.scope, path))


def test_the_earlier_row_gets_a_folder_that_two_generators_claim(repo):
    files = {"mkdocs.yml": "site_name: A\n", "book.toml": '[book]\nsrc = "docs"\n'}
    repo.commit(files | {TOML: "", "docs/a.md": "# A\n"})
    assert site_at(repo, "docs/a.md").kind == "mkdocs"


def test_the_longest_name_of_a_settings_file_decides_the_root(repo):
    files = ("web/config/_default/hugo.toml", "web/config/_default/menus.toml")
    repo.commit(dict.fromkeys(files, 'baseURL = "/"\n') | {TOML: "", "web/content/a.md": "# A\n"})
    site = site_at(repo, "web/content/a.md")
    assert (site.root, site.files) == ("web", files)


def landmarks_in(repo):
    def read(workspace):
        return workspace.loader.cache_client(Landmarks).of(workspace.snapshot)

    with Gate(FEATURES, str(repo.root)) as gate:
        return gate.read(read)


def test_an_ordinary_project_has_no_landmarks(repo):
    files = ["package.json", "a/index.html", "a/.nojekyll", "next.config.js", "mix.exs", "docs.yml"]
    repo.commit(dict.fromkeys(files, "{}\n") | {TOML: ""})
    assert not landmarks_in(repo)


def test_a_landmark_comes_and_goes_with_its_sign(repo):
    repo.commit({TOML: "", "a/index.html": "window.$docsify = {}\n", "b/SUMMARY.md": "# B\n"})
    assert not landmarks_in(repo)
    repo.commit({"a/.nojekyll": "", "b/.gitbook/assets/c.png": "png"})
    assert landmarks_in(repo) == {"a/index.html", "b/SUMMARY.md"}
    repo.commit({"a/index.html": "<p>\n", "b/.gitbook/assets/c.png": None})
    assert not landmarks_in(repo)
