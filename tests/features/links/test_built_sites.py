"""mnemo's verdicts against the HTML that each generator builds. One not on PATH is skipped.

`ci/generators.sh` installs them. The verdicts are the resolver's, so each link is judged by itself.
"""

import shutil
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple
from urllib.parse import unquote, urljoin, urlsplit

import pytest

from mnemo.core.engine.gate import Gate
from mnemo.features import FEATURES

HEADINGS = """\
# Looms

## Warm - cool

## Café & crème!

## 2. Ends per inch

## `set_sett()` and *more*

## Twice

## Twice

## Under_score -- dash
"""
OWN_ID = "\n## Named {#own-id}\n"
ANCHORS = [
    "warm-cool",
    "warm---cool",
    "cafe-creme",
    "café--crème",
    "2-ends-per-inch",
    "_2-ends-per-inch",
    "set_sett-and-more",
    "set-sett-and-more",
    "twice",
    "twice-1",
    "twice_1",
    "under_score-dash",
    "under-score-dash",
    "own-id",
    "named",
    "gone",
]


class Site(NamedTuple):
    command: str
    files: dict[str, str]
    # The page that holds the links, where it is served, and the link to the page of headings.
    page: str
    url: str
    looms: str
    links: str
    # Broken links that mnemo lets pass.
    missed: str = ""
    # Links in other markup than `[text](address)`, with `%s` for their text.
    others: tuple[str, ...] = ()


TABS = '# Dye\n\n=== "Hot Vat"\n\n    Hot.\n\n=== "Hot Vat"\n\n    Again.\n\n#Mordant\n'
MKDOCS_TABS = """\
  - pymdownx.tabbed:
      alternate_style: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify {kwds: {case: lower}}
"""
MKDOCS_PAGES = {
    "docs/index.md": "# Mill\n",
    "docs/looms.md": HEADINGS + OWN_ID,
    "docs/yarn/README.md": "# Yarn\n",
    "docs/dye.md": TABS,
    "docs/img/reed.png": "",
    "README.md": "# Outside\n",
} | dict.fromkeys(
    [
        "docs/old/a.md",
        "docs/old/kept.md",
        "docs/soon.md",
        "docs/.hidden/a.md",
        "docs/templates/a.md",
    ],
    "# A\n",
)
LEFT_OUT = "../old/a.md ../old/kept.md ../soon.md ../.hidden/a.md ../templates/a.md"

SITES = {
    "mkdocs": Site(
        "mkdocs build -q -d out",
        MKDOCS_PAGES
        | {
            "mkdocs.yml": "INHERIT: shared.yml\nsite_name: Mill\nsite_url: https://example.com/\ndraft_docs: soon.md\n",
            "shared.yml": "exclude_docs: |\n  old/*\n  !kept.md\n  *.csv\nmarkdown_extensions:\n  - attr_list\n"
            + MKDOCS_TABS,
            "docs/ends.csv": "",
            "docs/wash/index.md": "# Wash\n",
            "docs/wash/README.md": "# Wash\n",
        },
        "docs/guide/start.md",
        "/guide/start/",
        "../looms.md",
        f"""../looms.md ../looms ../../looms/ ../looms/ /looms/ /looms.md ../yarn/README.md ../yarn/index.md
        ../../yarn/ ../img/reed.png /img/reed.png img/reed.png ../Looms.md ../../README.md ../index.md
        {LEFT_OUT} /old/a/ ../../docs/looms.md ../ends.csv ../wash/README.md /wash/ ../../sitemap.xml ../sitemap.xml
        ../dye.md#hot-vat ../dye.md#hot-vat_1 ../dye.md#hot-vat_2 ../dye.md#cold-vat ../dye.md#mordant""",
        others=('<a href="../looms.md">%s</a>', '<a href="../../looms/">%s</a>'),
    ),
    "mkdocs without extensions": Site(
        "mkdocs build -q -d out",
        MKDOCS_PAGES | {"mkdocs.yml": "site_name: Mill\nuse_directory_urls: false\n"},
        "docs/guide/start.md",
        "/guide/start.html",
        "../looms.md",
        f"../looms.html ../looms/ ../looms.md#named-own-id ../dye.md#hot-vat {LEFT_OUT}",
    ),
    "zensical": Site(
        "zensical build",
        MKDOCS_PAGES
        | {
            "zensical.toml": '[project]\nsite_name = "Mill"\nsite_url = "https://example.com/"\nsite_dir = "out"\n'
            'exclude_docs = "old/a.md"\ndraft_docs = "soon.md"\n',
            "docs/guide/next.md": "# Next :fire: step\n",
        },
        "docs/guide/start.md",
        "/guide/start/",
        "../looms.md",
        f"""../looms.md ../looms/ ../../looms/ next/ ../next/ next.md#next-step next.md#next-fire-step /looms/
        ../yarn/ ../yarn/index.md ../img/reed.png ../sitemap.xml {LEFT_OUT}""",
        others=('<a href="next.md">%s</a>', '<a href="../next/">%s</a>'),
    ),
    "sphinx": Site(
        "sphinx-build -Q docs out",
        {
            "docs/conf.py": """\
project = 'Mill'
extensions = ['myst_parser']
myst_heading_anchors = 3
exclude_patterns = [
    'old',
    '**.part.md',
]
if tags.has('short'):
    exclude_patterns += ['yarn.md']
""",
            "docs/index.rst": ".. _the-mill:\n\nMill\n====\n",
            "docs/looms.md": HEADINGS,
            "docs/yarn.md": "(spun-yarn)=\n# Yarn\n\n(yarn/plies)=\n## Plies\n\n```{include} kit/a.part.md\n```\n",
            "docs/kit/a.part.md": "(twist)=\n## Twist\n",
            "docs/old/a.md": "(flax)=\n# Flax\n",
            "docs/old/ends.csv": "",
        },
        "docs/guide/start.md",
        "/guide/start.html",
        "../looms.md",
        """../looms.md ../looms /looms.md looms.md ../index.rst ../index.md the-mill spun-yarn #spun-yarn spun-wool
        ../gone.md yarn/plies ../yarn.md ../old/a.md ../old/a flax twist ../kit/a.part.md ../old/ends.csv
        project:../yarn.md project:../gone.md project:#spun-yarn path:../old/ends.csv path:../gone.csv""",
        others=(
            "{doc}`%s <../yarn>`",
            "{doc}`%s <../yarn.md>`",
            "{doc}`%s </old/a>`",
            "{ref}`%s <flax>`",
            "{ref}`%s <twist>`",
        ),
    ),
    "vitepress": Site(
        "vitepress build docs --outDir out",
        {
            "docs/.vitepress/config.mjs": """export default {
                title: 'Mill', ignoreDeadLinks: [/./], srcExclude: ['**/TODO.md', 'old', 'soon/*'],
            }""",
            "docs/index.md": "# Mill\n",
            "docs/looms.md": HEADINGS + OWN_ID,
            "docs/yarn/index.md": "# Yarn\n",
            "docs/yarn/TODO.md": "# To do\n",
            "docs/old/a.md": "# Old\n",
            "docs/soon/a.md": "# Soon\n",
            "docs/soon/later/a.md": "# Later\n",
            "docs/dye/README.md": "# Dye\n",
            "docs/public/reed.pdf": "",
            "docs/guide/draft.pdf": "",
        },
        "docs/guide/start.md",
        "/guide/start.html",
        "/looms",
        """/looms /looms.md /looms.html /looms/ ../looms ./looms /yarn/ /yarn/index /yarn/index.md /dye/
        /dye/README /reed.pdf ../reed.pdf /public/reed.pdf /docs/looms /Looms / ./draft.pdf /guide/draft.pdf
        /yarn/TODO /old/a /soon/a /soon/later/a""",
        others=('<a href="./draft.pdf">%s</a>', '<a href="/reed.pdf">%s</a>'),
    ),
    "jekyll": Site(
        "jekyll build -q -d out",
        {
            "_config.yml": "url: https://example.com\n",
            "looms.md": "---\n---\n* Contents\n{:toc}\n\n" + HEADINGS + OWN_ID,
            "yarn.md": "---\npermalink: /spun/\n---\n## Warp -- weft\n\n## `--ply`\n",
        },
        "guide/start.md",
        "/guide/start.html",
        "/looms.html",
        """/looms.html ../looms.html /spun/ /yarn.html /looms.html#markdown-toc /spun/#markdown-toc
        /spun/#warp--weft /spun/#--ply""",
    ),
    "docusaurus": Site(
        "docusaurus build --no-minify --out-dir out",
        {
            "package.json": "{}",
            "docusaurus.config.js": """module.exports = {
                title: 'Mill', url: 'https://example.com', baseUrl: '/',
                onBrokenLinks: 'ignore', onBrokenAnchors: 'ignore', onBrokenMarkdownLinks: 'ignore',
                presets: [['classic', { docs: { routeBasePath: 'manual' }, blog: false }]],
            }""",
            "docs/looms.md": HEADINGS + OWN_ID,
            "docs/01-yarn/02-wool.md": "# Wool\n",
            "docs/01-yarn/index.md": "# Yarn\n",
            "docs/dye.md": "---\nid: colour\n---\n# Dye\n",
            "docs/wash.mdx": "---\nslug: /care/wash\n---\n# Wash\n",
            "src/pages/about.md": "# About\n",
        },
        "docs/guide/start.md",
        "/manual/guide/start",
        "../looms.md",
        """../looms.md /looms.md looms.md ./looms.md ../looms /manual/looms /docs/looms /manual/yarn/wool
        /manual/01-yarn/02-wool ../01-yarn/02-wool.md /manual/yarn/ /manual/colour /manual/dye ../dye.md
        /manual/care/wash /manual/wash ../wash.mdx ../wash.md /about @site/docs/looms.md""",
    ),
    "hugo": Site(
        "hugo --quiet -d out",
        {
            "hugo.toml": 'baseURL = "https://example.com/"\ntitle = "Mill"\n',
            "layouts/_default/single.html": "<main>{{ .Content }}</main>",
            "layouts/_default/list.html": "<main>{{ .Content }}</main>",
            "content/looms.md": "---\ntitle: Looms\n---\n" + HEADINGS + OWN_ID,
            "content/yarn/_index.md": "---\ntitle: Yarn\n---\n",
            "content/yarn/Fine Wool.md": "---\naliases: [/merino/]\n---\n",
            "content/dye/index.md": "---\ntitle: Dye\n---\n",
            "content/dye/vat.png": "",
            "content/wash.md": "---\nslug: rinse\n---\n",
            "content/dry.md": "---\nurl: /care/dry/\n---\n",
            "static/reed.pdf": "",
        },
        "content/guide/start.md",
        "/guide/start/",
        "/looms/",
        """/looms/ /looms /looms.md ../looms.md ../../looms/ ../looms/ /yarn/ /yarn/_index/ /yarn/fine-wool/
        /merino/ /dye/ /dye/index/ /dye/vat.png /wash/ /rinse/ /dry/ /care/dry/ /reed.pdf /static/reed.pdf /guide/""",
    ),
    "mdbook": Site(
        "mdbook build -d out",
        {
            "book.toml": '[book]\ntitle = "Mill"\n[output.html]\nsite-url = "/"\n',
            "src/SUMMARY.md": "- [Looms](looms.md)\n- [Yarn](yarn/README.md)\n- [Dye](dye.md)\n- [Start](guide/start.md)\n",
            "src/looms.md": HEADINGS + OWN_ID,
            "src/yarn/README.md": "# Yarn\n",
            "src/dye.md": "# Dye\n\nHot *vat*\n  : It steams.\n\n## करघा और धागा\n\n## वस्त्र\n",
            "src/draft.md": "# Draft\n",
            "src/reed.png": "",
        },
        "src/guide/start.md",
        "/guide/start.html",
        "../looms.md",
        """../looms.md ../looms.html looms.md ../yarn/index.html ../yarn/index.md ../yarn/README.md ../yarn/
        ../draft.md ../reed.png reed.png ../print.html ../index.md ../index.html#twice ../index.md#gone
        ../SUMMARY.md ../dye.md#hot-vat ../dye.md#it-steams ../dye.md#करघा-और-धागा ../dye.md#करघ-और-धग
        ../dye.md#वसतर ../dye.md#वस्त्र""",
    ),
}


class Page(HTMLParser):
    def __init__(self, file):
        super().__init__()
        self.ids, self.links, self._href = set(), {}, None
        self.feed(file.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        found = dict(attributes)
        self.ids.add(found.get("id"))
        self._href = found.get("href", self._href)

    def handle_endtag(self, tag):
        self._href = None if tag == "a" else self._href

    def handle_data(self, text):
        if self._href is not None:
            self.links[text] = self._href


def served(out, path):
    """As a static host does, with or without `.html`."""
    names = (
        [f"{path}index.html"]
        if path.endswith("/")
        else [path, f"{path}.html", f"{path}/index.html"]
    )
    return next((file for name in names if (file := out / name[1:]).is_file()), None)


def works(out, page, href):
    # Only with a host does `urljoin` stop at the root, as a browser does.
    url = urlsplit(urljoin(f"https://example.com{page}", href))
    file = served(out, unquote(url.path))
    return bool(file) and (not url.fragment or unquote(url.fragment) in Page(file).ids)


def dangling_lines(repo, page):
    def lines(workspace):
        return {
            workspace.line(page, ref.start)
            for ref in workspace.refs(page)
            if workspace.kind_of(ref).resolve(workspace, page, ref).dangles
        }

    with Gate(FEATURES, repo.root) as gate:
        return gate.read(lines)


def build(repo, command):
    program = Path(shutil.which(command[0])).resolve()
    # A site of Node's imports its generator.
    for folder in program.parents:
        if folder.name == "node_modules":
            (repo.root / "node_modules").symlink_to(folder)
            break
    built = repo.process(*command, env={"DOCUSAURUS_NO_PERSISTENT_CACHE": "true"})
    assert built.status == 0, built.out + built.err
    return repo.root / "out"


@pytest.mark.slow
@pytest.mark.parametrize("name", SITES)
def test_a_link_dangles_only_if_the_built_site_breaks_it(repo, name):
    site = SITES[name]
    command = site.command.split()
    if shutil.which(command[0]) is None:
        pytest.skip(f"{command[0]} is not on PATH")
    addresses = [*site.links.split(), *(f"{site.looms}#{anchor}" for anchor in ANCHORS)]
    markups = {address: f"[%s]({address})" for address in addresses}
    markups |= {markup: markup for markup in site.others}
    head = "---\ntitle: Start\n---\n# Start\n"
    links = dict(enumerate(markups, start=head.count("\n") + 1))
    items = [f"- {markups[link] % f'link{line}'}\n" for line, link in links.items()]
    repo.commit(site.files | {site.page: head + "".join(items)})
    dangling = {links[line] for line in dangling_lines(repo, site.page)}

    out = build(repo, command)
    hrefs = Page(served(out, site.url)).links
    broken = set()
    for line, link in links.items():
        if f"link{line}" not in hrefs or not works(out, site.url, hrefs[f"link{line}"]):
            broken.add(link)
    assert broken and broken != set(markups)
    assert dangling - broken == set(), "these links work"
    assert broken - dangling == set(site.missed.split()), "these links are dead"
