"""`mnemo affected`: the sections to reread."""

import asyncio
import json

import pytest
from mcp import Client

from harness import TOML
from mnemo.mcp.server import build_server

SOURCE = """MAX_HEAT = 1300
PROMPT = "Split any file over 1500 lines."


def cool_down(hours):
    # Slowly.
    vent(hours)
"""
DOC = """# Kiln

## Heat

`MAX_HEAT` is a limit.

## Limits

`MAX_HEAT` is 1300.

## Cooling

Call `cool_down()`.

## Style

No file has over 1500 lines.

## Building

Run `make wind`.
"""


@pytest.fixture
def kiln(repo):
    files = {"kiln.py": SOURCE, "Makefile": "wind:\n\tspin\n", "a.md": DOC}
    return repo.commit({TOML: "[mentions]\n"} | files)


def titles(repo, *options):
    listed = json.loads(repo.ok("affected", "--json", *options).out)["sections"]
    return [section["title"] for section in listed]


@pytest.mark.parametrize(
    ("path", "old", "new", "expected"),
    [
        ("kiln.py", "1300", "1250", ["Limits", "Heat"]),
        ("kiln.py", "(hours):", "(hours, fan):", ["Cooling"]),
        ("kiln.py", "vent(hours)", "wait(hours)", ["Cooling"]),
        ("kiln.py", "Slowly", "Gently", []),
        ("kiln.py", "1500", "900", ["Style"]),
        ("Makefile", "spin", "turn", ["Building"]),
    ],
)
def test_what_an_edit_affects(kiln, path, old, new, expected):
    assert titles(kiln.edit(path, old, new)) == expected


def test_an_edit_inside_a_function_that_many_sections_name(kiln):
    kiln.commit({"b.md": "# B\n\n`cool_down`\n\n## C\n\n`cool_down`\n"})
    assert titles(kiln.edit("kiln.py", "vent(hours)", "wait(hours)")) == []


def test_a_line_that_the_change_writes_has_been_reread(kiln):
    assert titles(kiln.edit("kiln.py", "1300", "1250").edit("a.md", "1300", "1250")) == ["Heat"]


def test_a_branch(kiln):
    kiln.edit("Makefile", "spin", "turn").commit()
    assert (titles(kiln), titles(kiln, "--base", "HEAD~")) == ([], ["Building"])


def test_the_text(kiln):
    assert kiln.ok("affected").out == "No doc names what this change edits.\n"
    assert kiln.edit("Makefile", "spin", "turn").ok("affected").out.splitlines() == [
        "a.md:19: Building",
        "  line 21: `wind` is edited in Makefile",
        "1 section to reread, the most likely first.",
    ]


def test_a_long_list_is_cut_short(kiln):
    kiln.commit({"b.md": "## B\n\n`make wind`\n\n" * 24}).edit("Makefile", "spin", "turn")
    assert "`--json` lists the other 5" in kiln.ok("affected").out
    assert len(titles(kiln)) == 25


def test_it_needs_the_table(kiln):
    assert "[mentions]" in kiln.commit({TOML: ""}).fails(2, "affected")


def test_the_mcp_tool(kiln):
    async def call():
        async with Client(build_server(str(kiln.root))) as client:
            return await client.call_tool("affected", {})

    kiln.edit("Makefile", "spin", "turn")
    answer = json.loads(asyncio.run(call()).content[0].text)
    assert ([each["title"] for each in answer["sections"]], answer["total"]) == (["Building"], 1)


def test_the_step_summary(kiln, tmp_path):
    before = kiln.git("rev-parse", "HEAD")
    kiln.edit("a.md", "Building", "<b>Building</b>").commit().edit(
        "Makefile", "spin", "turn"
    ).commit()
    event, summary = tmp_path / "event.json", tmp_path / "summary.md"
    event.write_text(json.dumps({"before": before, "after": kiln.git("rev-parse", "HEAD")}))
    names = {"GITHUB_EVENT_NAME": "push", "GITHUB_EVENT_PATH": str(event)}
    kiln.ok("affected", "--ci", env=names | {"GITHUB_STEP_SUMMARY": str(summary)})
    assert "Docs to reread" in summary.read_text() and "<b>" not in summary.read_text()


def test_a_key_of_data_counts_unless_records_repeat_it(kiln):
    data = '{\n"max_load": 1,\n"a": {\n"pot_size": 2\n},\n"b": {\n"pot_size": 3\n}\n}\n'
    kiln.commit({"a.json": data, "b.md": "# Load\n\n`max_load`\n\n# Size\n\n`pot_size`\n"})
    assert titles(kiln.edit("a.json", "1", "4").edit("a.json", "2", "5")) == ["Load"]
