"""The words and spellings from which the vault's presets and rules guess what is meant."""

import json
import re
from types import SimpleNamespace

import pytest

from mnemo.core.model.errors import RefusedError
from mnemo.features.vault.presets.closeout.operations import OPERATIONS
from mnemo.features.vault.presets.memory import entries
from mnemo.features.vault.presets.memory.folder import Memory
from mnemo.features.vault.presets.sync.manifest import Entity
from mnemo.features.vault.presets.sync.vocabulary import stated_status
from mnemo.features.vault.upkeep.notefile import NoteFile
from vaults import canonical, config, entity, front, manifest, saved


def flagged(findings, rule):
    """The files that a rule finds fault with."""
    lines = findings.listed("warn") + findings.listed("reject")
    return {
        line.split(" ", 1)[1].partition(":")[0] for line in lines if line.startswith(f"{rule} ")
    }


@pytest.mark.parametrize(
    ("kind", "status", "spellings"),
    [
        ("task", "todo", "To do, planned, planning, open, pending, new, backlog, not started"),
        ("task", "todo", "next, queued"),
        ("task", "in_progress", "In-Progress, InProgress, doing, started, WIP, ongoing, active"),
        ("task", "in_progress", "working, underway, in review"),
        ("task", "blocked", "stuck, waiting, on hold, paused, stalled"),
        ("task", "done", "complete, completed, finished, closed, shipped, fixed, resolved, merged"),
        ("blocker", "blocked", "open, active, stuck, waiting, todo, in progress"),
        ("blocker", "done", "resolved, cleared, closed, fixed, unblocked"),
        ("decision", "proposed", "draft, open, pending, considering, suggested, planned"),
        ("decision", "accepted", "made, decided, approved, adopted, agreed, active, final, done"),
        ("decision", "superseded", "replaced, deprecated, obsolete"),
        ("decision", "rejected", "declined, dropped, abandoned"),
    ],
)
def test_an_agents_word_for_a_status(kind, status, spellings):
    layout = SimpleNamespace(settings=SimpleNamespace(types=()))
    for written in spellings.split(", "):
        supplied = Entity(type=kind, title="X", confidence=1.0, status=written)
        assert stated_status(layout, supplied, "entities[0]") == status, written


def test_an_everyday_tool_gets_a_note_only_if_the_work_is_about_it(repo):
    tools = "Next.js, React, TypeScript, Biome, Vitest, Lefthook, Git, npm, pnpm, Bash, VS Code, ESLint, Prettier"
    named = [entity(title, "entity") for title in tools.split(", ")]
    repo.commit(config("vault-sync"))

    def actions(*entities):
        out = repo.ok("vault", "sync", saved(repo, manifest(*entities)), "--json").out
        return {step["title"]: step["action"] for step in json.loads(out)["entities"]}

    assert set(actions(*named).values()) == {"skip"}
    with_work = actions(*named, entity("Upgrade React"), entity("Gitter", "entity"))
    assert [with_work[name] for name in ("React", "Git", "Gitter")] == ["create", "skip", "create"]


def test_a_map_of_content_serves_as_its_folders_index(repo):
    folder = "20 - Projects/Kiln/Notes"
    files = {
        f"{folder}/Clay.md": "# Clay\n",
        f"{folder}/Our index.md": front(type="moc") + "# Ours\n",
    }
    repo.commit(config("vault-sync") | files).ok("vault", "refresh", "--apply")
    assert "|Clay]]" in repo.read(f"{folder}/Our index.md")
    assert f"{folder}/Notes Index.md" not in repo.files()


@pytest.mark.parametrize(
    ("name", "text", "tier"),
    [
        ("glaze", "Lead is a hard-ban.", "evergreen"),
        ("glaze", "You Must Never use lead.", "evergreen"),
        ("glaze", "Lead is forbidden.", "evergreen"),
        ("glaze", "NEVER use lead.", "evergreen"),
        ("glaze", "We never got to it.", "active"),
        ("glaze", "See [forbidden glazes](lead.md).", "active"),
        ("user_role", "A potter.", "evergreen"),
        ("feedback-tone", "Be brief.", "evergreen"),
        ("users", "Potters.", "active"),
        ("tone", "---\ntype: feedback\n---\nBe brief.", "evergreen"),
        ("role", "---\nmetadata:\n  type: user\n---\nA potter.", "evergreen"),
    ],
)
def test_a_guessed_tier(name, text, tier):
    assert Memory(name, f"{name}.md", NoteFile(name, text), is_archived=False).tier == tier


@pytest.mark.parametrize("agent", [".claude", ".codex", ".Codex"])
def test_an_agents_memory_folder_is_found(repo, tmp_path, agent):
    project = re.sub("[^A-Za-z0-9]", "-", str(repo.root.resolve()))
    folder = tmp_path / "someone" / agent / "projects" / project / "memory"
    folder.mkdir(parents=True)
    (folder / "MEMORY.md").write_text("- [Glaze](glaze.md)\n")
    (folder / "glaze.md").write_text("Words.\n")
    home = str(tmp_path / "someone")
    assert "glaze" in repo.ok("vault", "gc", "report", env={"HOME": home, "USERPROFILE": home}).out


@pytest.mark.parametrize(
    "separator", [", ", "; ", " and ", ", and ", " · ", "•", " | ", " / ", " + ", " & "]
)
def test_entries_that_share_a_line(separator):
    line = f"- [A](a.md){separator}**[B](b.md)**"
    assert entries.listed(line) == ["a", "b"]
    assert entries.without(line, ["a"]) == "- **[B](b.md)**"


def with_new_title(change):
    note = NoteFile("note", front(title="Old"))
    OPERATIONS["update_frontmatter_field"](note, NoteFile("patch", front(field="title")), change)
    return note.front_matter.text("title")


@pytest.mark.parametrize(
    "text", ["Note: hot", "cone #6", "#1", "*hot*", "&c", "!hot", "|a", ">a", "%a", "@ada"]
)
def test_a_patched_value_is_not_misread_as_yaml(text):
    assert with_new_title(text) == text


def test_an_empty_code_block_is_no_value():
    with pytest.raises(RefusedError, match="empty code block"):
        with_new_title("```\n\n```")


def test_what_closes_a_receipt(repo):
    read_later = front(type="read-receipt", created="2026-06-01")
    undated = front(type="read-receipt")
    notes = {
        "Kiln.md": canonical("kiln"),
        "Idea.md": canonical("idea", type="proposal"),
        "Patch.md": front(type="patch-proposal", status="closed"),
        "a.md": read_later + "Close-out: [[Kiln]]\n",
        "b.md": read_later + "Close out: [[Kiln]]\n",
        "c.md": read_later + "Closed with [[Kiln]]\n",
        "d.md": front(type="read-receipt", created="2026-06-01", closed_by="[[Kiln]]"),
        "e.md": undated + "[[Idea]]\n",
        "f.md": undated + "[[Patch]]\n",
        "open.md": read_later + "Close to [[Kiln]]\n",
    }
    findings = repo.commit(config("closeout")).write(notes).check()
    assert flagged(findings, "receipt-unclosed") == {"open.md"}


def test_a_raw_type_marks_a_transcript(repo):
    notes = {
        "a.md": front(type="transcript"),
        "b.md": front(type="raw-transcript"),
        "c.md": front(type="raw-clip"),
        "d.md": front(type="clip"),
    }
    findings = repo.commit(config("closeout")).write(notes).check()
    assert flagged(findings, "raw-content") == {"a.md", "b.md", "c.md"}


def test_a_name_after_a_title_may_be_somebody_else(repo):
    character = '[[vault.types]]\nname = "character"\nfacts = ["eyes"]\n'
    people = {
        "Ione.md": front(type="character", eyes="green"),
        "Marek.md": front(type="character", eyes="blue"),
    }
    openings = ["Mr", "Mrs", "Ms", "Miss", "Aunt", "Uncle", "Queen", "King", "We knew Mary", "Then"]
    chapters = {f"{opening}.md": f"{opening} Ione had blue eyes.\n" for opening in openings}
    findings = repo.commit(config(extra=character) | people).write(chapters).check()
    assert flagged(findings, "fact-conflict") == {"Then.md"}
