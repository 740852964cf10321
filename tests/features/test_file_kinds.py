"""What a file is taken for, going by its name or by a vault's own settings."""

import json
import re

import pytest

from mnemo.core.engine.gate import Gate
from mnemo.core.snapshot.tree import FILE, Node, Overlay, TreeSnapshot
from mnemo.features import FEATURES
from mnemo.features.vault import attachment
from mnemo.features.vault.links import heading_key
from mnemo.features.vault.obsidian_settings import read_app_settings
from mnemo.features.vault.scope import vault_of
from mnemo.features.vault.story.cast import comparable_value
from mnemo.formats import INSTRUCTIONS, PROSE
from mnemo.prose.living import is_agent_file, is_historical_file, mention_language


def test_instructions_for_agents():
    for path in (
        "AGENT.md AGENTS.md app/CLAUDE.md CLAUDE.local.md GEMINI.md x/SKILL.md llms.txt "
        ".github/copilot-instructions.md .cursorrules .windsurfrules .clinerules style.mdc "
        "a.instructions.md a.prompt.md a.agent.md .claude/commands/a.md .cursor/rules/a.md "
        ".windsurf/rules/a.md .claude/agents/a.md"
    ).split():
        assert is_agent_file(path), path
    assert not is_agent_file("docs/agents.md")
    assert not is_historical_file("plans/AGENTS.md", INSTRUCTIONS)


def test_folders_of_records():
    for folder in (
        "adr adrs decisions archive archived archives attic history legacy deprecated _old "
        "changelog .changeset changes release-notes releases news blog _posts migration plans "
        "team-plans planning proposals rfcs keps retros retrospectives post-mortems incidents "
        "research reports reviews audits investigations spikes sessions journal completed done "
        "issues tickets PRPs prds handoffs scratch versioned_docs third_party"
    ).split():
        assert is_historical_file(f"docs/{folder}/kiln.md", PROSE), folder
    assert not is_historical_file("docs/gold/kiln.md", PROSE)


def test_names_of_records():
    for name in (
        "CHANGELOG CHANGES HISTORY NEWS release_notes releases migrating upgrade-to-2 breaking "
        "postmortem retrospective whats-new test-plan decisions devlog worklog spike research "
        "findings investigation handoff issue-12 pr7 bug-report review-summary audit_report "
        "test-report status-report progress-report final-summary session-summary "
        "implementation-summary 2026-05-04-kiln 20260504 specs/001-login/data specs/login/tasks"
    ).split():
        assert is_historical_file(f"{name}.md", PROSE), name
    for name in ("planet", "report", "openspec/specs/login/spec"):
        assert not is_historical_file(f"{name}.md", PROSE), name


def test_data_and_generated_code_have_no_mentions():
    for path in ("a.json", "a.min.js", "a.d.ts", "pnpm-lock.yaml"):
        assert mention_language(path) == "", path
    assert mention_language("a.ts")


@pytest.fixture
def layout(tmp_path):
    (tmp_path / "mnemosyne.toml").write_text('[vault]\npreset = "obsidian"\nforbidden = ["raw"]\n')
    gate = Gate(FEATURES, str(tmp_path))
    return vault_of(gate.with_its_config(gate.working_tree()).scope)


def test_attachments_that_are_read_as_text(layout):
    for name in (
        "a.csv a.env a.ini a.json a.jsonl a.key a.log a.pem a.ppk a.srt a.toml a.TXT a.vtt a.yml "
        "a.yaml .env.local id_rsa .hidden/a.base"
    ).split():
        assert layout.attachment_kind(name) == attachment.TEXT, name
    assert layout.attachment_kind("a.png") == ""


def test_placeholders_may_stay_in_a_forbidden_folder(layout):
    for name in (".gitkeep", ".gitignore", ".keep", "README.md"):
        assert not layout.is_forbidden(f"raw/{name}"), name
    assert layout.is_forbidden("Raw/chat.md")


def test_archive_folders(layout):
    for folder in ("Archive", "a/_archived", "04 Archives"):
        assert layout.is_archived(f"{folder}/a.md"), folder
    assert not layout.is_archived("webarchive/a.md")


def app_settings(files):
    nodes = {
        f".obsidian/{name}.json": Node(FILE, content=json.dumps(content).encode())
        for name, content in files.items()
    }
    return read_app_settings(Overlay(TreeSnapshot(None), nodes), "")


@pytest.mark.parametrize(
    ("date_format", "name", "wrong_name"),
    [
        ("YYYY/MM/YYYY-MM-DD", "05/2026-05-04", "2026-13-04"),
        ("dddd, MMMM Do YY", "Monday, May 4th 26", "Monday, 5 4th 26"),
        ("GGGG-[W]WW", "2026-W53", "2026-W54"),
        ("YYYY-[Q]Q", "2026-Q4", "2026-Q5"),
        ("YYYY-DDDD", "2026-124", "2026-12"),
        ("D.M.YYYY", "4.5.2026", "4-5-2026"),
    ],
)
def test_the_date_formats_of_daily_notes(date_format, name, wrong_name):
    periodic = app_settings({"daily-notes": {"format": date_format}}).periodic
    assert re.fullmatch(periodic, name) and not re.fullmatch(periodic, wrong_name)


@pytest.mark.parametrize(
    ("files", "name"),
    [
        ({"core-plugins": ["daily-notes"]}, "2026-05-04"),
        ({"core-plugins": {"daily-notes": True}}, "2026-05-04"),
        ({"plugins/periodic-notes/data": {"weekly": {"enabled": True}}}, "2026-W19"),
        ({"plugins/periodic-notes/data": {"monthly": {"enabled": True}}}, "2026-05"),
        ({"plugins/periodic-notes/data": {"quarterly": {"enabled": True}}}, "2026-Q2"),
        ({"plugins/periodic-notes/data": {"yearly": {"enabled": True}}}, "2026"),
        (
            {"plugins/calendar/data": {"showWeeklyNote": True, "weeklyNoteFolder": "w"}},
            "w/2026-W19",
        ),
    ],
)
def test_the_plugins_that_write_periodic_notes(files, name):
    assert re.fullmatch(app_settings(files).periodic, name)
    assert not re.fullmatch(app_settings({}).periodic, name)


def test_values_and_headings_are_compared_loosely():
    assert comparable_value("[[Colours/Dark-Grey|dark]]") == "dark gray"
    assert heading_key("Q&A: “Kilns”") == "q a kilns"
