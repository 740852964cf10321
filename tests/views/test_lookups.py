"""What the features tell `query`, `graph`, the report and the editor."""

import json
import re
import sys

import pytest
from pygls.workspace import PositionCodec

from harness import CODE, CONFIG, STORE, TOML, WORKSPACE, store
from mnemo.core.engine.gate import Gate
from mnemo.core.feature import Feature, FeatureEntry, Features
from mnemo.core.lookup import lookups_of
from mnemo.core.model.facts import Scanner
from mnemo.core.model.findings import Place
from mnemo.core.model.refs import Reach, Ref, Resolution, Target
from mnemo.core.query import query
from mnemo.core.refs.kind import RefKind
from mnemo.features import FEATURES
from mnemo.lsp import completion, editing
from mnemo.lsp.places import PositionConverter
from mnemo.lsp.session import Session
from mnemo.views import pointing
from mnemo.views.graph import build_graph
from mnemo.views.timeline import timeline

VAULT = '[vault]\nroot = "v"\n'
DECISIONS = '[decisions]\npaths = ["adr/"]\n'


def read(repo, look):
    with Gate(FEATURES, repo.root) as gate:
        return gate.read(look)


def subject_of(repo, name):
    """The first key of a query's answer, with the file if the answer is one."""
    view = read(repo, lambda workspace: query(workspace, name, related=True))
    return view["file"]["path"] if "file" in view else next(iter(view))


def test_the_order_of_meanings(repo):
    series = '[[series]]\nprefix = "REQ"\npaths = ["r/"]\n'
    files = {
        TOML: CONFIG + DECISIONS + VAULT + series + "[mentions]\n",
        "adr/0001-linen.md": "# Linen\n",
        "r/all.md": "## REQ-1 Warp\n\n## REQ-2 Weft\n",
        "docs/api.md": "Call `beat_up()` and `wind_on()`.\n",
    }
    namesakes = ["2", "Round 1", "ADR-1", "REQ-1", "v/REQ-2.md", "v/beat_up.md"]
    repo.commit(WORKSPACE | files | dict.fromkeys(namesakes, "x"))
    names = ["2", "Round 1", "ADR-1", "REQ-1", "REQ-2", "beat_up", "wind_on"]
    expected = ["section", "entry", "decision", "REQ-1", "member", "v/beat_up.md", "symbol"]
    assert [subject_of(repo, name) for name in names] == expected


def test_features_that_are_not_in_use_are_not_imported(docs):
    program = (
        "import sys; from mnemo.cli import run\n"
        "for command in (['query', '2', '--include-related', '--include-changelog'],"
        " ['query', 'SPEC.md'], ['graph'], ['report', '--output', '-']):\n"
        "    assert run(command) == 0\n"
        "print(*sys.modules)"
    )
    result = docs.process(sys.executable, "-c", program)
    assert result.status == 0, result.err
    modules = result.out.splitlines()[-1]
    assert "mnemo.features.sections.lookup" in modules
    assert re.findall(r"mnemo\.features\.(?:store|vault)\S*", modules) == []


def find_chart_refs(passage, _syntax):
    for match in re.finditer(r"chart:(\w+)", passage.text):
        yield Ref("chart", match[1], *passage.span(*match.span()))


class ChartRef(RefKind):
    """`chart:tides` leads to `charts/tides.csv`."""

    def resolve(self, workspace, path, ref):
        target = Target(f"charts/{ref.text}.csv")
        reach = Reach.FOUND if workspace.find(target.path) else Reach.NO_FILE
        return Resolution(reach, (target,))

    def role(self, roles):
        return "links"


class ChartsFeature(Feature):
    scanners = (Scanner(("chart:",), find_chart_refs),)

    def kinds(self):
        return {"chart": ChartRef()}


def test_a_new_kind_of_reference_needs_no_lookup(repo):
    repo.commit({"a.md": "See chart:tides.\n", "charts/tides.csv": "1\n"})
    features = Features(FEATURES.readers, [*FEATURES.rows, FeatureEntry(ChartsFeature)])
    with Gate(features, repo.root) as gate:
        assert list(build_graph(gate).links.edges) == [("a.md", "charts/tides.csv")]
        workspace = gate.read(lambda workspace: workspace)
        assert query(workspace, "a.md")["outbound_refs"][0]["to_target"] == "charts/tides.csv"
        assert query(workspace, "charts/tides.csv")["inbound_refs"][0]["from_doc"] == "a.md"
        ref = pointing.ref_at(workspace, "a.md", 6)
        assert pointing.definitions(workspace, "a.md", ref) == [Place("charts/tides.csv")]
        assert editing.renaming_at(workspace, "a.md", 6).name == "tides.csv"


def test_a_pointer_to_a_table_of_the_store_has_no_caption(code):
    def captions(workspace):
        table = Place(STORE, pointer=("sections",))
        return [lookup.caption(workspace, table) for lookup in lookups_of(workspace)]

    assert not any(read(code, captions))


@pytest.mark.parametrize(
    ("typed", "choice"),
    [("[[a.md#", "Wet clay"), ("[x](a.md#ADR-", "wet-clay"), ("§ADR-", "reed"), ("ADR-", "ADR-01")],
)
def test_the_order_of_completions(repo, typed, choice):
    files = {"v/a.md": "# Wet clay\n", "v/b.md": typed, "adr/01-x.md": "# X\n"}
    repo.commit(files | {TOML: DECISIONS + VAULT + CODE, STORE: store({"reed": {}})})
    session = Session(str(repo.root))
    with session.gate:
        places = PositionConverter(session, PositionCodec(), {})
        items = completion.completions(places, "v/b.md", len(typed.encode()))
    assert [item.label for item in items] == [choice]


def test_a_decision_in_a_vault_is_drawn_as_a_decision(repo):
    config = VAULT + '[decisions]\npaths = ["v/adr/"]\n'
    repo.commit({TOML: config, "v/adr/01-x.md": "# X\n", "v/a.md": "x"})
    nodes = json.loads(repo.ok("graph").out)["nodes"]
    assert [node["kind"] for node in nodes] == ["note", "decision"]


def test_readmes_and_files_at_the_top_or_in_hidden_folders_are_no_orphans(repo):
    repo.commit(dict.fromkeys(["top.md", "d/README.md", ".github/x.md", "d/lost.md"], "x"))
    assert json.loads(repo.ok("graph").out)["orphans"] == ["d/lost.md"]


@pytest.mark.parametrize(
    ("status", "count"), [("superseded", 0), ("archived", 0), ("rejected", 0), ("draft", 1)]
)
def test_a_retired_note_contradicts_nothing(repo, status, count):
    denial = f"---\nstatus: {status}\n---\nThe kiln does not use gas."
    repo.commit({TOML: VAULT, "v/a.md": "The kiln uses gas.", "v/b.md": denial})
    assert len(json.loads(repo.ok("graph").out)["signals"]["contradictions"]) == count


def test_the_order_and_dates_of_releases(repo):
    long_item = "The bug that was reported on 2024-01-09 is fixed."
    releases = {
        "1.9.0.post1": "- x",
        "1.9.0": "Released 2024-01-31",
        "1.9.0-rc.1": long_item,
    }
    text = "# Changelog\n" + "".join(f"\n## {name}\n\n{body}\n" for name, body in releases.items())
    repo.commit({TOML: '[ledger]\nreleases = ["CHANGELOG.md"]\n', "CHANGELOG.md": text})
    rows = [(row["id"], row["date"]) for row in read(repo, timeline)]
    assert rows == [("1.9.0.post1", ""), ("1.9.0", "2024-01-31"), ("1.9.0-rc.1", "")]
