"""Every kind of reference, crossed with every operation."""

import json
import posixpath
import random
import re
from typing import NamedTuple

import pytest

from harness import CODE, STORE, TOML, store
from mnemo.core.engine.gate import Gate
from mnemo.core.refs.graph import outbound
from mnemo.features import FEATURES
from mnemo.features.mentions.kinds import KINDS as MENTION_KINDS

CONFIG = (
    '[workspace]\ndocs = ["**/*.md", "**/*.mdx", "**/*.rst", "**/*.adoc"]\n[decisions]\npaths = ["adr/"]\n[vault]\nroot = "v"\n[[series]]\nprefix = "REQ"\npaths = ["r/"]\n'
    + CODE
)
OPS = "# Ops\n\n## 5. Docking\n\nSlow down well before the pier.\n"
TARGETS = {
    "d/ops.md": OPS,
    "v/Tide.md": "# Tide\n\n## Ebb\n\nIt runs out past the bar.\n",
    "adr/0001-horn.md": "# 1. Horn\n\nSound it twice before the ramp lifts.\n",
    "adr/0009-bell.md": "# 9. Bell\n",
    "LOG.md": "# Log\n\n## Changelog\n\n- Round 1: we bought the ferry\n",
    "src/ramp.py": "# d/plan.md §1\nLIFT = 1\n",
    "d/plan.js": "export default 3\n",
    "d/plan.md": "# Plan\n\n## 1. Ramp\n",
    "r/REQ-1-fare.md": "# Fare\n\nChildren cross for nothing.\n",
    "b/pier.adoc": "= Pier\n\n== Fenders\n\nOld tyres take the first blow.\n",
    "b/pier.svg": "<svg/>\n",
    "s/conf.py": "project = 'Ferry'\n",
    "s/deck.rst": ".. _deck:\n\nDeck\n====\n\nCars stand in three lanes.\n",
}
NEW_SECTION = ("rename-section", "5", "7")
NEW_TITLE = ("rename-section", "ebb", "Low water")


class Case(NamedTuple):
    source: str
    text: str
    target: str
    moved_to: str
    # What the source says after the move, and after the command that renames.
    after_move: str
    rename: tuple[str, ...] = ()
    after_rename: str = ""


def cards(file):
    return json.dumps({"nodes": [{"file": file}]})


def listing(file):
    return TARGETS["d/plan.md"] + f"\n**Implementations**:\n- `{file}`\n"


def impacts(name):
    return store({"x-y": {"decision_status": "removed", "impact_scope": [name]}})


CASES = {
    "link": Case("a.md", "[o](d/ops.md#5-docking)", "d/ops.md", "e/run.md", "[o](e/run.md#5-docking)", NEW_SECTION, "[o](d/ops.md#7-docking)"),
    "comment": Case("src/a.py", "# d/ops.md#5-docking", "d/ops.md", "e/run.md", "# e/run.md#5-docking", NEW_SECTION, "# d/ops.md#7-docking"),
    "section": Case("a.md", "d/ops.md §5", "d/ops.md", "e/run.md", "e/run.md §5", NEW_SECTION, "d/ops.md §7"),
    "part": Case("a.md", "d/ops.md section 5", "d/ops.md", "e/run.md", "e/run.md section 5", NEW_SECTION, "d/ops.md section 7"),
    "impact": Case(STORE, impacts("5"), "d/ops.md", "e/run.md", impacts("5"), NEW_SECTION, impacts("7")),
    "wikilink": Case("v/index.md", "[[Tide#Ebb]]", "v/Tide.md", "v/s/Sea.md", "[[Sea#Ebb]]", NEW_TITLE, "[[Tide#Low water]]"),
    "note link": Case("v/index.md", "[t](Tide.md#Ebb)", "v/Tide.md", "v/Sea.md", "[t](Sea.md#Ebb)", NEW_TITLE, "[t](Tide.md#Low%20water)"),
    "card": Case("v/M.canvas", cards("Tide.md"), "v/Tide.md", "v/s/Tide.md", cards("s/Tide.md")),
    "decision": Case("src/a.py", "# ADR-0001", "adr/0001-horn.md", "adr/0002-horn.md", "# ADR-0002", ("renumber-decision", "adr/0001-horn.md", "3"), "# ADR-0003"),
    "entry": Case("src/a.py", "# Round 1", "LOG.md", "d/log.md", "# Round 1"),
    "member": Case("src/a.py", "# REQ-1", "r/REQ-1-fare.md", "r/REQ-2-fare.md", "# REQ-2"),
    "page": Case("s/a.rst", ":doc:`deck`", "s/deck.rst", "s/b/top.rst", ":doc:`b/top`"),
    "include": Case("s/a.rst", ".. include:: deck.rst", "s/deck.rst", "s/b/top.rst", ".. include:: b/top.rst"),
    "import": Case("a.mdx", "import D from './d/plan'", "d/plan.js", "e/map.js", "import D from './e/map'"),
    "label": Case("s/a.rst", ":ref:`deck`", "s/deck.rst", "s/b/top.rst", ":ref:`deck`"),
    "xref": Case("a.adoc", "xref:b/pier.adoc#_fenders[]", "b/pier.adoc", "e/quay.adoc", "xref:e/quay.adoc#_fenders[]", ("rename-section", "_fenders", "Old tyres"), "xref:b/pier.adoc#_old_tyres[]"),
    "link macro": Case("a.adoc", "link:d/ops.md#5-docking[o]", "d/ops.md", "e/run.md", "link:e/run.md#5-docking[o]", NEW_SECTION, "link:d/ops.md#7-docking[o]"),
    "image macro": Case("a.adoc", "image::b/pier.svg[]", "b/pier.svg", "e/quay.svg", "image::e/quay.svg[]"),
    "include directive": Case("a.adoc", "include::b/pier.adoc[]", "b/pier.adoc", "e/quay.adoc", "include::e/quay.adoc[]"),
    "binding": Case("d/plan.md", listing("src/ramp.py"), "src/ramp.py", "src/lift.py", listing("src/lift.py")),
}  # fmt: skip


@pytest.fixture(params=CASES)
def case(request, repo):
    case = CASES[request.param]
    repo.commit({TOML: CONFIG} | TARGETS | {case.source: case.text}).audit().passes()
    return case


def test_every_kind_has_a_case():
    # A title stays within its file, so `test_sites.py` has it. Mentions have `test_mentions.py`.
    # A query is never a fault, so `test_obsidian.py` has it.
    # A point is only ever a warning, so `test_points.py` has it.
    # An inventory's id is never moved or renamed, so `test_inventory.py` has it.
    mentions = {kind.name for kind in MENTION_KINDS}
    assert CASES.keys() | {"title", "query", "point", "inventory id", *mentions} == {
        name for feature in FEATURES for name in feature.kinds()
    }


def test_check(repo, case):
    # Words may match a heading by chance, so they only warn.
    severity = "warn" if case == CASES["part"] else "reject"
    findings = repo.write({case.target: None}).check().listed(severity)
    assert any(f" {case.source}:" in each for each in findings), findings


@pytest.mark.slow
@pytest.mark.parametrize("command", ["fix", "mv"])
def test_a_move_is_followed(repo, case, command):
    if command == "mv":
        repo.ok("mv", case.target, case.moved_to)
    else:
        repo.move(case.target, case.moved_to).ok("fix", "--apply")
    assert repo.read(case.source) == case.after_move
    repo.check().passes()


@pytest.mark.parametrize("case", [name for name in CASES if CASES[name].rename], indirect=True)
@pytest.mark.parametrize("command", ["fix", "rename"])
def test_a_rename_is_followed(repo, case, command):
    repo.ok(*case.rename)
    if command == "fix":
        repo.write({case.source: case.text}).ok("fix", "--apply")
    assert repo.read(case.source) == case.after_rename
    repo.check().passes()


def test_query(repo, case):
    view = json.loads(repo.ok("query", case.target, "--json").out)
    assert case.source in [ref["from_doc"] for ref in view["inbound_refs"]]


def test_graph(repo, case):
    edges = json.loads(repo.ok("graph").out)["edges"]
    assert (case.source, case.target) in [(edge["from"], edge["to"]) for edge in edges]


class World:
    """Docs, notes and records whose every part says who it is, whatever it is called."""

    def __init__(self, repo, chance):
        self.repo, self.chance = repo, chance
        self.docs = [f"{chance.choice(['', 'd/', 'd/e/'])}doc{n}.md" for n in range(4)]
        self.notes = [f"v/{chance.choice(['', 's/'])}Note {n}.md" for n in range(3)]
        self.records = [f"adr/000{n}-record{n}.md" for n in (1, 2, 3)]
        files = {
            TOML: CONFIG,
            "src/a.py": "".join(f"# {word}: {self.citation()}\n" for word in "abcdef"),
        }
        for path in self.docs + self.notes + self.records:
            name = re.sub(r"\W", "", path)
            files[path] = "".join(
                f"## {n}. Part {'abc'[n - 1]}\n\nI am {name}x{n}, {'told at length ' * 20}{name}.\n\n"
                for n in (1, 2, 3)
            )
            files[path] += "## End\n\n" + "".join(
                f"- {word}: {self.reference(path)}\n" for word in "abcd"
            )
        repo.commit(files).audit().passes()

    def citation(self):
        doc, n = self.chance.choice(self.docs), self.chance.randint(1, 3)
        return self.chance.choice([f"{doc} §{n}", f"{doc}#{n}-part-{'abc'[n - 1]}", f"ADR-000{n}"])

    def reference(self, source):
        doc, n = self.chance.choice(self.docs), self.chance.randint(1, 3)
        if source in self.notes:
            return f"[[{posixpath.basename(self.chance.choice(self.notes))[:-3]}#{n}. Part {'abc'[n - 1]}]]"
        link = posixpath.relpath(doc, posixpath.dirname(source) or ".")
        return self.chance.choice(
            [f"[x]({link}#{n}-part-{'abc'[n - 1]})", f"[x]({link}) §{n}", f"{doc} §{n}", f"ADR {n}"]
        )

    def disturb(self, step):
        chance, repo = self.chance, self.repo
        for group, folders in ((self.docs, ["", "d/", "f/g/"]), (self.notes, ["v/", "v/t/"])):
            index = chance.randrange(len(group))
            new = f"{chance.choice(folders)}moved{step}{len(group)}.md"
            repo.move(group[index], new)
            group[index] = new
            edited = chance.choice(group)
            order = dict(zip("123", chance.sample("1234", 3), strict=True))
            headings = iter(order.values())
            text = re.sub(
                r"(?m)^## [0-9]\.", lambda _, h=headings: f"## {next(h)}.", repo.read(edited)
            )
            repo.write({edited: text})
        numbers = chance.sample(range(1, 6), 3)
        renumbered = [f"adr/000{n}{old[8:]}" for n, old in zip(numbers, self.records, strict=True)]
        for old, new in zip(self.records, renumbered, strict=True):
            repo.move(old, new)
        self.records = renumbered

    def meanings(self):
        """By file and in order, the words that stand at each reference's target."""

        def words(workspace, edge):
            (target,) = edge.to.found
            heading = workspace.kind_of(edge.ref).defined_at(workspace, target)
            start = heading.place.start if heading else 0
            return re.search(rb"I am (\w+)", workspace.text(target.path)[start:])[1]

        files = [*self.docs, *self.notes, *self.records, "src/a.py"]
        with Gate(FEATURES, self.repo.root) as gate:
            return gate.read(lambda ws: [[words(ws, e) for e in outbound(ws, p)] for p in files])


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(12))
def test_after_random_moves_and_renames_fix_keeps_every_target(repo, seed):
    world = World(repo, random.Random(seed))
    meant = world.meanings()
    for step in range(3):
        world.disturb(step)
        assert "left:" not in repo.ok("fix", "--apply").err
        assert world.meanings() == meant
        assert repo.ok("fix").out == ""
        repo.check().passes()
        repo.commit()
