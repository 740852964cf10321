"""Random files move to awkward names, in a workspace that has every kind of reference.

Every reference keeps its target, and every other byte stays.
"""

import json
import os
import posixpath
import random
import re
import tomllib
from urllib.parse import unquote

import pytest
import yaml
from docutils.core import publish_doctree

from harness import STORE, TOML, store
from mnemo.core.engine.gate import Gate
from mnemo.core.refs.graph import outbound
from mnemo.features import FEATURES
from mnemo.features.mentions.kinds import KINDS as MENTION_KINDS


def page(name, body=""):
    return f"# Page\n\n## 5. Docking\n\nI am {name}, and nobody else.\n\n{body}"


def rst(name, body=""):
    return f".. _{name}:\n\nPage\n====\n\nI am {name}, and nobody else.\n\n{body}"


GRID = "+---------------+-----+\n| :doc:`«deck»` | one |\n+---------------+-----+\n| 車            | two |\n+---------------+-----+\n"
SIMPLE = "=============  =====\nPage           Count\n=============  =====\n:doc:`«hold»`  one\n=============  =====\n"
# What a move may rewrite stands between « and ».
FILES = {
    TOML: '[workspace]\ndocs = ["**/*.md", "**/*.mdx", "**/*.rst", "**/*.adoc"]\ndefault_doc = «\'plain/ops.md\'»\n[decisions]\npaths = ["adr/"]\n'
    '[vault]\nroot = "v"\n[[series]]\nprefix = "REQ"\npaths = ["r/"]\n[code_refs]\npaths = ["src/"]\n[mentions]\n',
    STORE: store({"x-y": {"decision_status": "removed", "impact_scope": ["9"]}}),
    "README.md": "# Ferry\n\n[a](«plain/ops.md»#5-docking 'Ops') [b][c] [«plain/fare.md»](«plain/fare.md»)\n\n"
    "| x | y |\n|--|--|\n| [d](«plain/fare.md») | <a href='«plain/ops.md»'>e</a> |\n\n"
    '<img src="«plain/p.png»" srcset="«plain/p.png» 2x">\n\nSee «plain/ops.md» §5, ADR-0001 and REQ-1.\n\n'
    "Section 9 of «plain/fare.md» follows ADR-0001 D1.\n\n"
    "[c]: <«plain/ops.md»>\n",
    "AGENTS.md": "Read `«plain/fare.md»` first.\n",
    "LOG.md": "# Log\n\n## Changelog\n\n- Round 1: we bought [it](«plain/ops.md»)\n",
    "adr/0001-horn.md": page("horn", "**D1.** Sound it twice.\n"),
    "r/REQ-1-fare.md": "# Fare\n\nI am req.\n",
    "plain/ops.md": page("ops", "[f](«fare.md») ![p](«./p.png») [i](«../../../issues») [g](«../build/api.html»)\n"),
    "plain/fare.md": page("fare", "## 9. Ramp\n\n**Implementations**:\n- `«src/ramp.py»`\n"),
    "plain/p.png": "I am picture",
    "src/ramp.py": '# I am ramp. «plain/fare.md» §9\nX = "plain"\n',
    "src/bell.py": '"""See :doc:`«/hold»`."""\n# See «plain/ops.md»#5-docking and Round 1.\n',
    ".gitignore": "/build/\n",
    "m/mkdocs.yml": "site_name: M\ntheme:\n  logo: «logo.svg»\nnav:\n  - A: «'gas.md'»  # Kept.\n  - B: «wood.md»\n  - C: [«gas.md», «\"wood.md\"»]\n",
    "m/docs/logo.svg": "I am logo",
    "m/docs/gas.md": page("gas", '[w](«wood.md») [r](«/wood/») <img src="«../logo.svg»">\n'),
    "m/docs/wood.md": page("wood", "!!! note\n\n    [g](«./gas.md»#5-docking)\n"),
    "p/.vitepress/config.js": "export default { themeConfig: { sidebar: [{ link: '«/oil»' }, { link: `«/coal»` }] } }\n",
    "p/oil.md": page("oil", "[c](«./coal»#_5-docking) [d](«/coal.html»)\n"),
    "p/coal.md": page("coal", "<script setup>\nimport C from '«./Cone.vue»'\n</script>\n\n[o](«oil.md»)\n"),
    "p/Cone.vue": "I am cone",
    "d/docusaurus.config.js": "module.exports = {presets: [['classic', {docs: {sidebarPath: './sidebars.js'}}]]}\n",
    "d/sidebars.js": "module.exports = {side: ['«peat»']}\n",
    "d/docs/peat.mdx": "import W from '«./Wick»'\n\n" + page("peat", "[s](«./straw.mdx»)\n"),
    "d/docs/straw.mdx": page("straw", "[p](«/docs/peat»)\n"),
    "d/docs/Wick.js": "// I am wick\n",
    "s/conf.py": "project = 'Ferry'\n",
    "s/index.rst": rst("index", f".. toctree::\n\n   «deck»\n\n{GRID}\n{SIMPLE}\n:ref:`deck`, `Page`_\n\n.. literalinclude:: «cars.txt»\n"),
    "s/deck.rst": rst("deck", ":doc:`the hold <«hold»>`\n"),
    "s/hold.rst": rst("hold"),
    "s/cars.txt": "I am cars",
    "v/Home.md": "---\nup: «'[[Tide]]'»\n---\n[[«Tide»#5. Docking|x]] [t](«Tide.md»)\n\n```dataview\nLIST FROM \"q\"\n```\n",
    "a/main.adoc": "= Main\n\nlink:«../plain/ops.md»#5-docking[o] <<quay>> image:quay.svg[]\n\ninclude::quay.adoc[]\n",
    "a/quay.adoc": "[[quay]]\nI am quay.\n",
    "a/quay.svg": "I am drawing",
    "v/Tide.md": page("tide"),
    "v/q/Ebb.md": page("ebb"),
    "v/M.canvas": '{"nodes": [{"file": "«Tide.md»"}]}',
}  # fmt: skip
# Each file that moves, and the folder that it stays in.
MOVABLE = {
    **dict.fromkeys(("plain/ops.md", "plain/fare.md", "plain/p.png"), "plain"),
    "src/ramp.py": "src",
    **dict.fromkeys(("m/docs/gas.md", "m/docs/wood.md", "m/docs/logo.svg"), "m/docs"),
    **dict.fromkeys(("p/oil.md", "p/coal.md", "p/Cone.vue"), "p"),
    **dict.fromkeys(("d/docs/peat.mdx", "d/docs/straw.mdx", "d/docs/Wick.js"), "d/docs"),
    **dict.fromkeys(("s/deck.rst", "s/hold.rst", "s/cars.txt"), "s"),
    "v/Tide.md": "v",
}
NAMES = ["wood fire", "what's new", "a, b", "R&D", "(old) one", "café", "炉", "x" * 40, "a+b=c", "null", "100% gas", "!wow", "a;b"]  # fmt: skip
# No wikilink can spell these, and a site's own notation reads some of them as syntax.
ONLY_IN_LINKS = ['say "hi"', "c#", "why?", "a|b", "[id]", "*a*", "__init__", "{x}", "a&amp;b", "$HOME"]  # fmt: skip


def pattern_of(template):
    """Only its holes may change, and a table's padding."""
    pieces = [re.escape(each) for each in re.split("«.*?»", template)]
    pattern = r"[^\n]+?".join(pieces)
    if GRID in template:
        pattern = re.sub(r"(?:\\[ -]|=){2,}|(?<=`)\\ ", r"[ =-]+", pattern)
    return pattern


def written(template):
    """A mark around a hole is as wide as nothing, so the tables are made to fit without them."""
    for wide, narrow in (("»` |", "»`   |"), ("»`  one", "»`    one")):
        template = template.replace(wide, narrow)
    return re.sub("[«»]", "", template)


def meanings(repo, places):
    """For each file, who its references lead to."""

    def who(workspace, target):
        named = re.search(rb"I am (\w+)", workspace.text(target.path))
        return named[1].decode() if named else target.path

    def read(workspace):
        return {
            first: [
                (edge.ref.kind, [who(workspace, target) for target in edge.to.found])
                for edge in outbound(workspace, path)
            ]
            for first, path in places.items()
        }

    with Gate(FEATURES, repo.root) as gate:
        return gate.read(read)


def check_with_other_parsers(repo, places):
    def page_name(first):
        return places[first].removeprefix("m/docs/")

    gas, wood = page_name("m/docs/gas.md"), page_name("m/docs/wood.md")
    site = yaml.safe_load(repo.read("m/mkdocs.yml"))
    assert site["nav"] == [{"A": gas}, {"B": wood}, {"C": [gas, wood]}]
    assert site["theme"] == {"logo": page_name("m/docs/logo.svg")}
    assert tomllib.loads(repo.read(TOML))["workspace"]["default_doc"] == places["plain/ops.md"]
    assert "v/" + json.loads(repo.read("v/M.canvas"))["nodes"][0]["file"] == places["v/Tide.md"]
    assert f"`{places['plain/fare.md']}`" in repo.read("AGENTS.md")
    assert os.path.samefile(repo.root / "CLAUDE.md", repo.root / places["plain/fare.md"])
    tree = publish_doctree(repo.read("s/index.rst"), settings_overrides={"report_level": 5})
    assert [len(list(table.findall(is_cell))) for table in tree.findall(is_table)] == [4, 4]
    folder = posixpath.dirname(places["plain/ops.md"])
    lost = re.findall(r"\[[ig]\]\((.*?)\)", repo.read(places["plain/ops.md"]))
    aims = [posixpath.normpath(f"{folder}/{unquote(each)}") for each in lost]
    assert aims == ["../../issues", "build/api.html"]


def is_table(node):
    return node.tagname == "table"


def is_cell(node):
    return node.tagname == "entry"


@pytest.fixture
def ferry(repo):
    repo.write({path: written(text) for path, text in FILES.items()})
    os.symlink("plain/fare.md", repo.root / "CLAUDE.md")
    repo.ok("generate-docs")
    repo.commit().audit().rejects("broken-link plain/ops.md")
    return repo


def test_the_workspace_has_every_kind_of_reference(ferry):
    found = meanings(ferry, {path: path for path in FILES})
    kinds = {name for edges in found.values() for name, targets in edges if targets}
    # Of the mentions, only a path follows a move. `AGENTS.md` has one.
    mentions = {kind.name for kind in MENTION_KINDS}
    # An inventory's id names no file, so no move concerns it.
    every_kind = {name for feature in FEATURES for name in feature.kinds()} - {"inventory id"}
    assert kinds | mentions == every_kind


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(int(os.environ.get("MOVE_SEEDS", "8"))))
def test_every_reference_keeps_its_target_and_every_other_byte_stays(ferry, seed):
    chance, places = random.Random(seed), {path: path for path in FILES}
    meant = meanings(ferry, places)
    for step, first in enumerate(chance.sample(sorted(MOVABLE), 6)):
        is_plain = MOVABLE[first] == "plain"
        name = chance.choice(NAMES + ONLY_IN_LINKS if is_plain else NAMES)
        folder = chance.choice(["", "deep/er/", f"{chance.choice(NAMES)}/"])
        new = f"{MOVABLE[first]}/{folder}{name}{step}{posixpath.splitext(first)[1]}"
        ferry.ok("mv", places[first], new)
        places[first] = new
        assert meanings(ferry, places) == meant, new
        check_with_other_parsers(ferry, places)
        for path, template in FILES.items():
            assert re.fullmatch(pattern_of(template), ferry.read(places[path])), (new, path)
        assert ferry.git("diff") == ""
        ferry.check().passes()
        ferry.commit()
