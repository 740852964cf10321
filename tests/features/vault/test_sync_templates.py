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
  - {{who}}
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
priority: low | high
due:
id:
owner:
begun: "2026/05"
seen: YYYY-MM-DD
score: 0.9
about: "Task a: \\"b\\" #c"
files: [a.py, b.py]
people:
  - Me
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
        ("Week {{date:ww}} began.", "Week  began."),
        ("At {{time:h:mm A}}, {{date:hh:mm a}}", "At 11:00 AM, 11:00 am"),
        ("{{date:LL}} Q{{date:Q}} {{date:GGGG-[W]WW}}", "May 26, 2026 Q2 2026-W22"),
        ("Run `echo ${{ env.A }}`.", "Run `echo ${{ env.A }}`."),
        ("See [it]({{url}}) and [[{{page}}]] too.", "See [it] and  too."),
        ("**Owner:** {{owner}}", "**Owner:**"),
        ("- {{step}}\n<% tp.file.cursor() %>", ""),
        ("<b>A</b><br> `<x>` <https://example.com>", "<b>A</b><br> `<x>` <https://example.com>"),
        ("> {{summary}}", '> One "a|b".\n>\n> \\# Two'),
        ("{{gaps}}", "- Cost\n- Time"),
        ("Open: {{gaps}}", "Open: Cost; Time"),
        ("| {{summary}} | {{owner}} |", '| One "a\\|b". \\# Two |  |'),
        ('```js\nf("{{title}}")\n```', '```js\nf("Fire")\n```'),
        ('```js\nf("{{summary}}")\n```', '```js\nf("{{summary}}")\n```'),
        ("[[Kiln]] [[No|A]] [B](no.md) [[Kiln#No]]![[no.png]]", "[[Kiln]] A B Kiln"),
        ("[A][a]\n\n[a]: no.md", "A\n\n[a]: no.md"),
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
        "In {{project}}, see [[No]].\n\n## Summary\n{{paragraph}}\n\n## Applied\n- Sample\n\n"
        "## Vault Hygiene Observations\nWhat is amiss.\n"
    )
    vault.commit({"Templates/session-digest.md": template})
    if is_reviewed:
        sync(vault, entity("Fire"), options=["--review"])
    sync(vault, entity("Fire"))
    digest = vault.read(DIGEST)
    assert digest.startswith("---\nsession_id: s-1\nstatus: applied\nmodel: mine\n")
    assert section(digest, "Summary") == "Worked on it."
    assert "Sample" not in section(digest, "Applied")
    assert "What is amiss.\n\n- " in digest and "In Kiln, see No." in digest
    assert "|Worked on it.]]" in vault.read(f"{KILN}/AGENT_BRIEF.md")


def test_a_persons_own_text_stays(vault):
    text = "Keep List<String> here.\nPress <Enter> to go.\nCall GET /users/{id} first.\n[NOTE] Hot."
    template = f"---\nrun: a | b\ndue: {{{{due}}}}\n---\n{text}\n\n{{{{gaps}}}}\n"
    said = sync(vault.commit({TASK: template}), entity("Fire"))
    assert text in vault.read(FIRE) and "run: a | b" in vault.read(FIRE) and TASK not in said


@pytest.mark.parametrize(
    ("written", "filled"),
    [
        ('a:\n  kind: chore\n  name: "{{title}}"', 'a:\n  kind: chore\n  name: "Fire"'),
        (
            "a:\n  - b: {{x}}\n    c: {{date}} # On {{title}}",
            "a:\n  - b:\n    c: 2026-05-26 # On Fire",
        ),
        ("a: [{{x}}, {{x}}, b, {{x}}, {{title}}, {{x}}]", "a: [b, Fire]"),
        ("a: [[{{project}}]]", 'a: "[[Kiln]]"'),
        ("a:\n  - [[{{project}}]]\n  - [[{{x}}]]", 'a:\n  - "[[Kiln]]"'),
        ("a: [[[{{project}}|It]], b]", 'a: ["[[Kiln|It]]", b]'),
        ("a: |\n  One {{title}}\n  # Two {{title}}", "a: |\n  One Fire\n  # Two Fire"),
        ("a: {{summary}}", 'a: "b: #c"'),
    ],
)
def test_a_field_keeps_its_shape(vault, written, filled):
    sync(vault.commit({TASK: f"---\n{written}\n---\n"}), entity("Fire", summary="b: #c"))
    assert vault.read(FIRE).startswith(f"---\n{filled}\ntype: task\n")


def test_what_is_not_kept_is_named(vault):
    template = (
        "---\ndue: 2020-01-01\ntitle: Do {{title}}\nby: {{who}}\n---\n<%* run() %>\n"
        "Week {{date:ww}}, [[No]].\n\n## 🚧 Blockers\n- None\n"
    )
    said = sync(vault.commit({TASK: template}), entity("Fire"))
    remarks = section(vault.read(DIGEST), "Not Applied").replace("\\", "")
    lost = "due: 2020-01-01", "title: Do {{title}}", "{{who}}", "<%* … %>", "{{date:ww}}"
    for piece in (*lost, "[[No]]", "🚧 Blockers", "- None"):
        assert f"“{piece}”" in remarks
    assert TASK in said


def test_next_steps_join_the_templates_own(vault):
    template = "## Next steps\n- [ ] First step\n\n---\nFooter text\n"
    sync(vault.commit({TASK: template}), entity("Fire", next_steps=["Ask"]))
    assert "- [ ] First step\n- Ask\n\n---\nFooter text\n" in vault.read(FIRE)
