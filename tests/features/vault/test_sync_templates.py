"""The notes that a sync starts from the vault's own templates."""

import pytest

from vaults import config, entity, manifest, repeats_unchanged, saved, section

KILN = "20 - Projects/Kiln"
FIRE = f"{KILN}/Tasks/Fire.md"
TASK = "Templates/Task Template.md"
DIGEST = "90 - Meta/Sessions/2026-05/2026-05-26-1100-s-1.md"


@pytest.fixture
def vault(repo):
    return repo.commit(config("vault-sync") | {f"{KILN}/Kiln.md": "# Kiln\n"})


def sync(repo, *entities, options=(), **fields):
    given = saved(repo, manifest(*entities, **fields))
    return repeats_unchanged(repo, "vault", "sync", given, "--apply", *options)


def test_the_fields(vault):
    template = """<%* await tp.file.rename("x") -%>
<% "---" %>
tags: #work #{{project}}
# Mine.
area: workshop
status: todo
priority: low | high
due: {{date}}
id: {{date:YYYYMMDD}}
owner: <% tp.system.prompt("Who?") %>
begun: <% tp.date.now("YYYY/MM") %>
seen: YYYY-MM-DD
score: {{confidence}}
about: Task {{summary}}
files: {{files_touched}}
people:
  - <name>
  - Me
up: "[[{{project}}]]"
<% "---" %>
"""
    fire = entity("Fire", status="done", summary='a: "b" #c', files_touched=["a.py", "b.py"])
    sync(vault.commit({TASK: template}), fire, entity("Cool"))
    assert vault.read(FIRE).startswith("""---
tags: [work, kiln, task]
# Mine.
area: workshop
status: done
priority:
due:
id:
owner:
begun: "2026/05"
seen:
score: 0.9
about: "Task a: \\"b\\" #c"
files: [a.py, b.py]
people: [Me]
up: "[[Kiln]]"
type: task
title: Fire
created: 2026-05-26
""")


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ("# <% tp.file.title %>", "# Fire"),
        ("# {{VALUE:name}}", "# Fire"),
        ("{{date:ddd D MMM, Do [at] HH:mm}} {{time}}", "Tue 26 May, 26th at 11:00 11:00"),
        ("Week {{date:ww}} began.", ""),
        ("**Owner:** {{owner}}", "**Owner:**"),
        ("- <one step>\n[Describe it]\n<% tp.file.cursor() %>", ""),
        ("<b>A</b><br> `<x>` <https://example.com>", "<b>A</b><br> `<x>` <https://example.com>"),
        ("> {{summary}}", '> One "a|b".\n>\n> \\# Two'),
        ("{{gaps}}", "- Cost\n- Time"),
        ("Open: {{gaps}}", "Open: Cost; Time"),
        ("| {{summary}} | {{owner}} |", '| One "a\\|b". \\# Two |  |'),
        ('```js\nf("{{title}}")\n```', '```js\nf("Fire")\n```'),
        ('```js\nf("{{summary}}")\n```', ""),
        ("[[Kiln]] [[No|A]] [B](no.md) [[Kiln#No]]![[no.png]]", "[[Kiln]] A B Kiln"),
        ("[A][a]\n\n[a]: no.md", "A\n\n[a]: no.md"),
        ("* Good, because {argument}\nFor [FEATURE NAME] only\nBy ${who} now", ""),
        ("$x_{n}$ [[AGENT_BRIEF|READ]]", "$x_{n}$ [[AGENT_BRIEF|READ]]"),
        ("[[AGENT_BRIEF]]", "[[AGENT_BRIEF]]"),
    ],
)
def test_the_text(vault, written, filled):
    vault.commit({TASK: f"## Summary\n\n## Mine\n\n{written}\n\n## End\n"})
    sync(vault, entity("Fire", summary='One "a|b".\n\n# Two', gaps=["Cost", "Time"]))
    note = vault.read(FIRE)
    assert section(note, "Mine") == filled and "Two" in note and "Cost" in note


def test_later_syncs_find_their_sections(vault):
    template = (
        "# {{title}}\n\n## 🚧 Blockers\n\n- None\n\n## Next steps:\n- [ ] \n\n"
        "## Session Log\n\n### {{date}} {{time}} — session-x\n- Status: done.\n\n## Notes\n\nMine.\n"
    )
    sync(vault.commit({TASK: template}), entity("Fire", blockers=["Gas"], next_steps=["Ask"]))
    later = entity("Fire", status="blocked", blockers=["Clay"], next_steps=["Buy"])
    sync(vault, later, session="s-2", day="2026-05-27")
    note = vault.read(FIRE)
    assert (section(note, "Blockers"), section(note, "Next steps")) == ("- Clay", "- Buy")
    assert note.count("\n### ") == 2 and note.endswith("Buy\n\n## Notes\n\nMine.\n")
    assert "Fire: Clay" in vault.read(f"{KILN}/AGENT_BRIEF.md")


def test_text_goes_under_the_templates_headings(vault):
    template = (
        "---\nrevisit_after: TBD\n---\n# {{title}}\n## 📝 Context\n## Alternatives\n- \n## Cost\n"
    )
    decision = entity("Gas", "decision", summary="Slow.", alternatives_considered=["Wood"])
    sync(vault.commit({"_templates/decision.md": template}), decision)
    note = vault.read(f"{KILN}/Decisions/Gas.md")
    assert (section(note, "📝 Context"), section(note, "Alternatives")) == ("Slow.", "- Wood")
    assert "revisit_after:\n" in note


def test_which_template_serves(vault):
    templates = {
        ".obsidian/templates.json": '{"folder": "Forms"}',
        "Forms/01 Tasks.md": "Shared.",
        "Forms/People.md": "---\nstatus: active\n---\nA person.",
        "Forms/entity.md": "A thing.",
        "Forms/Bug.md": "---\ntype: decision\n---\nA bug.",
        f"{KILN}/Templates/Task.md": "The kiln's.",
    }
    entities = entity("Fire"), entity("Rest", project="cross-cutting"), entity("Gas", "decision")
    people = entity("Ada", "person"), entity("Bob", "person", status="retired")
    sync(vault.commit(templates), *entities, *people, entity("Cones", "reference"))
    assert "The kiln's." in vault.read(FIRE) and "Shared." in vault.read("60 - Tasks/Rest.md")
    assert "A bug." not in vault.read(f"{KILN}/Decisions/Gas.md")
    assert "A thing." in vault.read("10 - Zettelkasten/References/Cones.md")
    assert "status: active" in vault.read("55 - People/Ada.md")
    assert "status:\n" in vault.read("55 - People/Bob.md")


@pytest.mark.parametrize(
    ("templates", "cause"),
    [
        ({TASK: "<%* if (x) { %>Mine<%* } %>"}, "conditions or loops"),
        ({TASK: "{{#if x}}Mine{{/if}}"}, "conditions or loops"),
        ({TASK: "Mine <% tp.file.title"}, "not closed"),
        ({TASK: "---\na: [\n---\nMine"}, "malformed"),
        ({TASK: "---\na: b\n{{key}}: c\n---\nMine"}, "outside a value"),
        ({TASK: "Mine\n```\n"}, "ends inside a code block"),
        ({TASK: "Mine", "Templates/task.md": "Mine"}, "each fit"),
    ],
)
def test_one_that_cannot_be_followed_is_named(vault, templates, cause):
    said = sync(vault.commit(templates), entity("Fire"))
    assert cause in said and TASK in said and "Mine" not in vault.read(FIRE)


def test_a_commit_links_to_no_private_note(vault):
    vault.commit({TASK: "See [[Diary]]."}).write({"Diary.md": "Mine."})
    vault.ok("vault", "sync", saved(vault, manifest(entity("Fire"))), "--apply", "--commit")
    assert "See Diary." in vault.read(FIRE)


@pytest.mark.parametrize("is_reviewed", [False, True])
def test_the_digest(vault, is_reviewed):
    template = (
        "---\nsession_id: <id>\nstatus: draft\nmodel: mine\n---\n# {{session_id}}\n\n"
        "In {{project}}, see [[No]].\n\n## Summary\n<one paragraph>\n\n## Applied\n- Sample\n\n"
        "## Vault Hygiene Observations\nWhat is amiss.\n"
    )
    vault.commit({"Templates/session-digest.md": template})
    if is_reviewed:
        sync(vault, entity("Fire"), options=["--review"])
    sync(vault, entity("Fire"))
    digest = vault.read(DIGEST)
    assert digest.startswith("---\nsession_id: s-1\nstatus: applied\nmodel: mine\n")
    assert section(digest, "Summary") == "Worked on it." and "Sample" not in digest
    assert "What is amiss.\n\n- " in digest and "In Kiln, see No." in digest
    assert "|Worked on it.]]" in vault.read(f"{KILN}/AGENT_BRIEF.md")
