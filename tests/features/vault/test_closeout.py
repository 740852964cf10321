"""Upkeep for any vault: status, read and patch, and editing front matter in place."""

import json
from datetime import date

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from mnemo.features.vault.upkeep.notefile import NoteFile
from vaults import CHUNK, DAY, canonical, config, front, opaque, proposal, repeats_unchanged

KILN = canonical(
    "Kiln", "\n## Notes\n\n- Gas.\n\n### Old\n\nWood.\n\n```\n## Links\n```\n\n## Links\n"
).replace('"active"', "active  # Still.")


def dated(note):
    return note.replace(f'updated: "{DAY}"', f'updated: "{date.today()}"')


def data(repo, *arguments):
    return json.loads(repo.ok("vault", *arguments, "--format", "json").out)


@pytest.fixture
def vault(repo):
    return repo.commit(
        config("closeout") | {"Kiln.md": KILN, "Flue.md": canonical("Flue"), ".gitignore": "raw/\n"}
    )


def test_status_counts_what_waits_and_writes_nothing(vault):
    assert data(vault, "status")["pending_count"] == 0
    vault.write(
        {
            "00_Inbox/Web Clips/raw/a.md": "x",
            "D.md": canonical("d", status="draft"),
            "P.md": proposal("Kiln.md", KILN, "x"),
        }
    )
    before, status = (
        vault.write({"Q.md": proposal("Kiln.md", KILN, "x", status="closed")}).files(),
        data(vault, "status"),
    )
    assert (status["pending_count"], status["drafts"], status["proposals"], vault.files()) == (
        3,
        ["D.md"],
        ["P.md"],
        before,
    )
    assert data(vault.write(config("memory-mason") | {CHUNK: "x"}), "status")["captures"] == [
        "2026-05-04"
    ]


def test_a_workspace_with_no_vault_says_so(docs):
    for command in ("status", "refresh", "read x"):
        assert "[vault]" in docs.fails(2, "vault", *command.split())


def test_read_ranks_and_gives_reasons(vault):
    notes = {
        "Dampers.md": canonical("a", "Set them by eye. See [[Flue]].\n"),
        "Firing.md": canonical("b", "Close the damper late.\n" + "Other words.\n" * 20),
        "Old damper.md": canonical("c", "Damper damper damper.\n", status="superseded"),
        "Archive/Damper.md": "Damper.",
        "Templates/Damper.md": "Damper.",
        "窯.md": "登り窯の温度。",
    }
    found = data(vault.write(notes), "read", "how is the damper")
    assert [hit["path"] for hit in found["hits"]][:3] == ["Dampers.md", "Firing.md", "Flue.md"]
    assert [hit["historical"] for hit in found["hits"]] == [False] * 3 + [True] * 2 and found[
        "coverage"
    ] == "high"
    assert (
        "`damper` in its title" in found["hits"][0]["reasons"]
        and "linked from Dampers.md" in found["hits"][2]["reasons"]
    )
    assert [hit["path"] for hit in data(vault, "read", "温度")["hits"]] == ["窯.md"]
    assert data(vault, "read", 'zebra" OR title:* NEAR(', "--limit", "1")["coverage"] == "low"


@pytest.mark.parametrize(
    ("fields", "change", "old", "new"),
    [
        ({}, "- A damper.", "- Gas.\n", "- Gas.\n- A damper.\n"),
        ({"section": "## notes"}, "Some prose.", "- Gas.\n", "- Gas.\n\nSome prose.\n"),
        (
            {"operation": "update_frontmatter_field", "field": "status"},
            "complete",
            "active ",
            "complete ",
        ),
        (
            {"operation": "update_frontmatter_field", "field": "tags"},
            "```yaml\ntags: [a, b]\n```",
            "tags: []",
            "tags: [a, b]",
        ),
        (
            {"operation": "update_frontmatter_field", "field": "source"},
            "Call: #2",
            '"workshop"',
            '"Call: #2"',
        ),
        (
            {"operation": "add_wikilink"},
            "[[Flue]]",
            "```\n\n## Links\n",
            "```\n\n## Links\n\n- [[Flue]]\n",
        ),
    ],
)
def test_patch(vault, fields, change, old, new):
    vault.write(
        {"P.md": proposal("Kiln.md", KILN, change, **fields), "Kiln.md": KILN.replace("\n", "\r\n")}
    )
    before = vault.files()
    assert "valid" in vault.ok("vault", "patch", "validate", "P.md").out
    assert "--apply" in vault.ok("vault", "patch", "apply", "P.md").out and vault.files() == before
    repeats_unchanged(vault, "vault", "patch", "apply", "P.md", "--apply")
    assert vault.read("Kiln.md") == dated(KILN).replace(old, new).replace(
        "\n", "\r\n"
    ) and 'status: "applied"' in vault.read("P.md")


@pytest.mark.parametrize(
    ("fields", "change", "said"),
    [
        ({"target_content_hash": "sha256:00"}, "x", "has changed"),
        ({"target_note": "../Kiln.md"}, "x", "target_note"),
        ({"target_note": "mnemosyne.toml"}, "x", "target_note"),
        ({"status": "closed"}, "x", "`status`"),
        ({"operation": "delete"}, "x", "`operation`"),
        ({"section": "Nowhere"}, "x", "no section"),
        ({"section": None}, "x", "`section` is missing"),
        ({}, "", "no text"),
        ({}, "%%", "would not stay inside"),
        ({}, f"ghp_{opaque(36)}", "secret"),
        ({}, "[[Gone]]", "broken-link"),
        ({"operation": "update_frontmatter_field", "field": "owner"}, "x", "no front matter field"),
        ({"operation": "update_frontmatter_field", "field": "status"}, "paused", "frontmatter"),
        ({"operation": "update_frontmatter_field", "field": "status"}, "active\nid: x", "one line"),
        ({"operation": "add_wikilink"}, "[[Flue]] [[Kiln]]", "one wikilink"),
    ],
)
def test_a_refused_patch_changes_nothing(vault, fields, change, said):
    vault.write({"P.md": proposal("Kiln.md", KILN, change, **fields)})
    for command in (["validate", "P.md"], ["apply", "P.md", "--apply"]):
        assert said in vault.fails(1, "vault", "patch", *command)


HEADERS = [
    "",
    "k:\n",
    "k: a # c\n",
    "k: 'a'\n",
    "k: [a,\n  b]\n",
    "k:\n- a\n- b # c\n",
    "k:\n    - a\n",
    "k: |\n  a\n  b\n",
    "k: {a: 1}\n",
    "k: *x\n",
    "k: []\n",
]
TEXT = st.text(st.characters(codec="utf-8"), min_size=1).filter(str.strip)


@given(st.sampled_from(HEADERS), TEXT, st.booleans())
def test_an_edit_to_front_matter_reads_back_and_touches_nothing_else(header, value, as_item):
    start, end = "---\né: &x [1] # One.\n", "# Two.\nz: 2\n"
    note = NoteFile("n", f"{start}{header}{end}---\nBody\n")
    present = list(note.front_matter.values("k"))
    note.extend("k", [value]) if as_item else note.set("k", value)
    fields = yaml.load(note.text[4 : note.text.rindex("---\nBody")], yaml.BaseLoader)
    assert note.text.startswith(start) and end in note.text and fields["é"] == ["1"]
    assert fields["k"] == (value if not as_item else [*present, value]) or value in present


def test_malformed_front_matter_is_never_edited(vault):
    broken = "---\na: [\nstatus: x\n---\n"
    vault.write(
        {
            "B.md": broken,
            "P.md": proposal(
                "B.md", broken, "y", operation="update_frontmatter_field", field="status"
            ),
        }
    )
    vault.fails(1, "vault", "patch", "apply", "P.md", "--apply")
    assert "malformed" in vault.fails(1, "vault", "patch", "validate", "B.md")
    assert "`type`" in vault.write({"C.md": front(type="note")}).fails(
        1, "vault", "patch", "validate", "C.md"
    )


def test_a_patch_takes_the_exact_heading_and_repeats_no_link(vault):
    text = canonical("Kiln", "\n## C++\n\n## C\n\n## Links\n\n- [[Flue]]\n")
    link = proposal("Kiln.md", text, "[[flue]]", operation="add_wikilink")
    vault.write(
        {"Kiln.md": text, "L.md": link, "P.md": proposal("Kiln.md", text, "Old.", section="C")}
    )
    for name in ("L.md", "P.md"):
        vault.ok("vault", "patch", "apply", name, "--apply")
    assert vault.read("Kiln.md") == dated(text).replace("## C\n", "## C\n\nOld.\n")


@pytest.mark.parametrize(
    ("field", "change", "value"),
    [
        ("steps", '- Vent: twice\n- "[[Flue]]"', ["Vent: twice", "[[Flue]]"]),
        ("steps", "steps:\n  - Vent", ["Vent"]),
        ("steps", "[Vent]", ["Vent"]),
        ("steps", "Vent", None),
        ("steps", "[[Flue]]", None),
        ("size", "{depth: 3}", {"depth": 3}),
        ("size", "3", None),
        ("updated", "2026-05-09", date(2026, 5, 9)),
    ],
)
def test_a_patched_field_keeps_its_shape(vault, field, change, value):
    note = canonical("Kiln", size={"depth": 2}).replace(
        "tags:", "steps:\n  - Load\n  - Fire\ntags:"
    )
    patch = proposal("Kiln.md", note, change, operation="update_frontmatter_field", field=field)
    command = "vault", "patch", "apply", "P.md", "--apply"
    vault.commit({"Kiln.md": note, "P.md": patch})
    if value is None:
        assert f"`{field}` is a " in vault.fails(1, *command)
    else:
        vault.ok(*command)
        assert next(yaml.safe_load_all(vault.read("Kiln.md")))[field] == value


def test_only_what_is_in_force_is_current(vault):
    notes = {
        f"{status}.md": proposal("Kiln.md", KILN, "Coal.", status=status)
        for status in ("proposed", "applied", "closed")
    }
    notes |= {
        "Draft.md": canonical("a", "Coal.", status="draft"),
        "Idea.md": canonical("b", "Coal.", type="proposal"),
        "Declined.md": front(status="Declined") + "Coal.",
        "Post.md": front(draft=True) + "Coal.",
        "Fuel.md": canonical("c", next_actions=["Buy coal"]),
    }
    hits = data(vault.write(notes), "read", "coal")["hits"]
    assert [hit["path"] for hit in hits if not hit["historical"]] == ["Fuel.md"]
    assert len(hits) == len(notes) and "`coal` in its fields" in hits[0]["reasons"]
