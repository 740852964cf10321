"""Links as Obsidian resolves them, their repair, and finding a vault."""

import json
import random
import unicodedata

import pytest

from harness import TOML
from vaults import CHUNK, canonical, concept, config, front, task

CLAY = """\
# Clay

## Wet & dry

Knead it. ^knead

Not here ^middle
as the paragraph goes on.

- Slake it ^item

| a |
|---|

^table

### Don't *rush*

## Glaze

### Dip
"""


@pytest.fixture
def notes(repo):
    files = {"Home.md": "# Home\n", "craft/Clay v1.2.md": CLAY, "img/pot.png": b"\x89PNG\0"}
    return repo.commit(
        config() | files | {"Café.md": "x\n", "List.base": "views: []\n", "LICENSE": "x"}
    )


@pytest.mark.parametrize(
    "text",
    [
        "[[clay V1.2]] [[ Clay v1.2.md | clay ]] [[craft/Clay v1.2]] [[/craft/Clay v1.2]] [[./craft/Clay v1.2]]",
        "[[Clay v1.2#wet dry]] [[Clay v1.2#Wet & dry#Don't rush]] [[Clay v1.2#Glaze#Dip]] [[#Home]] [[Home#]]",
        "[[Clay v1.2#^knead]] [[Clay v1.2#^ITEM]] [[Clay v1.2#^table]]",
        "![[pot.png|200]] ![[img/pot.png#x]] ![[List.base#A view]] ![](pot.png)",
        "| a |\n|---|\n| [[Clay v1.2\\|clay]] |",
        "[clay](Clay%20v1.2.md#Wet%20&%20dry) [clay](<Clay v1.2>)",
        "[as on GitHub](craft/Clay%20v1.2.md#wet--dry) [folder](img/) [terms](LICENSE)",
        f"[[{unicodedata.normalize('NFD', 'Café')}]]",
        "`[[Gone]]` $[[Gone]]$ <!-- [[Gone]] --> %% [[Gone]] [x](gone.md) %% <code>[[Gone]]</code>",
        "```\n[[Gone]]\n```\n\n$$\n[[Gone]]\n$$\n\n    [[Gone]]",
        "%%\n\n[[Gone]]\n\n```\n%%\n\n```\n[[Gone]]\n```",
        "\\[[Gone]] [[Go\nne]] [[1, 2], [3]] [[1]](https://example.com) [[{{title}}]] [[]]",
        "[[00_Inbox/Web Clips/raw/ignored by git]]",
    ],
)
def test_not_broken(notes, text):
    notes.append("Home.md", f"\n{text}\n").check().is_clean()


def test_a_waiver_in_a_note(notes):
    notes.append("Home.md", "\n%% mnemo: ignore broken-link %%\n[[Gone]]\n")
    notes.check().passes().warns("policy-weakened")


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("[[Gone]]", "broken-link"),
        ("![[jug.png]]", "broken-link"),
        ("[x](Gone.md)", "broken-link"),
        ("[[pot]]", "broken-link"),
        ("[[raft/Clay v1.2]]", "broken-link"),
        ("[[../Home]]", "broken-link"),
        ("[[/Clay v1.2]]", "broken-link"),
        ("`%%` [[Gone]] `%%`", "broken-link"),
        ("%% a %% [[Gone]]", "broken-link"),
        ("100%% [[Gone]]", "broken-link"),
        ("from $5 [[Gone]] to US$6", "broken-link"),
        ("[[Clay v1.2#Firing]]", "broken-anchor"),
        ("[[Clay v1.2#Dip#Glaze]]", "broken-anchor"),
        ("[[Clay v1.2#Wet & dry#Glaze]]", "broken-anchor"),
        ("[[Clay v1.2#^middle]]", "broken-anchor"),
        ("[[Clay v1.2#Dont rush]]", "broken-anchor"),
        ("[[#Nowhere]]", "broken-anchor"),
    ],
)
def test_broken(notes, text, rule):
    notes.append("Home.md", f"\nÉté: {text}\n").check().rejects(f"{rule} Home.md:3")


def test_only_a_whole_value_of_front_matter_is_a_link(notes):
    header = '---\na: "[[Gone]]"\nb:\n  - \'[[Lost|x]]\'\nc: "see [[Nope]]"\nd: [[Nope]]\n# "[[Nope]]"\n---\n'
    notes.write({"Home.md": header}).check().rejects(
        "broken-link Home.md:2", "broken-link Home.md:4"
    )


def test_rules_in_the_body_are_not_front_matter(notes):
    notes.append("Home.md", "\n---\nsee: [[Gone]]\n---\n").check().rejects("broken-link Home.md:4")


def test_an_alias_is_a_hint_and_no_target(notes):
    notes.commit({"Kiln.md": front(aliases=["Oven"])}).append("Home.md", "[[oven]]\n")
    assert "[[Kiln|oven]]" in notes.check().rejects("broken-link").only["hint"]


def test_the_nearest_namesake_wins_and_a_new_one_is_noticed(notes):
    notes.commit({"a/long/Note.md": "## Far\n", "bb/deep/er/Note.md": "## Near\n"})
    notes.write({"bb/index.md": "[[Note#Near]]\n", "index.md": "[[Note#Far]] [[er/Note#Near]]\n"})
    assert notes.check().passes().listed("info") == [
        "ambiguous-link bb/index.md:1",
        "ambiguous-link index.md:1",
    ]
    notes.commit().write({"c/Note.md": "Shorter.\n"}).check().rejects("broken-anchor index.md:1")


def test_a_deletion_rejects_the_untouched_note_that_links_there(notes):
    notes.commit({"Home.md": "[[Café]]\n"}).write({"Café.md": None})
    assert "removed" in notes.check().rejects("broken-link Home.md:1").only["related"][0]["message"]


def test_raw_files_templates_and_hidden_folders(notes):
    bad = "---\na: [\n---\n[[Gone]] [x](gone.md)\n"
    notes.write(
        dict.fromkeys(["_raw/a.md", "Templates/b.md", ".trash/c.md", ".obsidian/d.md"], bad)
    ).check().is_clean()
    notes.append("Home.md", "[[c]] [[b]]\n").check().rejects("broken-link Home.md:2")


def test_an_excluded_note_can_be_linked(notes):
    notes.commit({TOML: '[workspace]\nexclude = ["craft"]\n[vault]\n'})
    notes.append("Home.md", "[[Clay v1.2#Anything]]\n").check().is_clean()


def test_a_vault_in_a_subfolder_leaves_the_other_docs_to_github(repo):
    files = {"wiki/Home.md": "[[README]]\n", "README.md": "[[Gone]] [x](gone.md)\n"}
    repo.commit(config(extra='root = "wiki"\n')).write(files)
    repo.check().rejects("broken-link README.md:1", "broken-link wiki/Home.md:1")


def test_orphans(notes):
    canvas = {
        "nodes": [{"type": "file", "file": "Drawn.md"}, {"type": "text", "text": "[[Named]]"}]
    }
    notes.write(
        {"Drawn.md": "x", "Named.md": "x", "Vain.md": "[[Vain]]", "Map.canvas": json.dumps(canvas)}
    )
    assert notes.check().listed("info") == ["orphan-note Vain.md:1"]
    notes.commit().write({"Map.canvas": "{"}).check().rejects("unreadable Map.canvas")


def test_a_canvas_card_follows_its_file(notes):
    cards = [{"file": "Drawn.md"}, {"file": "Lost.md"}, {"text": '"file": "Drawn.md"'}]
    canvas = json.dumps({"nodes": cards}, indent="\t")
    notes.commit({"Drawn.md": "Some words.", "Map.canvas": canvas})
    notes.move("Drawn.md", "art/Tracé.md").ok("fix", "--apply")
    assert notes.read("Map.canvas") == canvas.replace("Drawn.md", "art/Tracé.md", 1)


def test_adopting_a_vault_blocks_nothing(repo):
    repo.commit({TOML: "", "A.md": "---\na: [\n---\n[[Gone]]\n"}).write(config("vault-sync"))
    assert repo.check().is_clean().summary["inherited"] == 3


def test_fix_follows_a_rename_and_keeps_each_link_s_style(notes):
    text = '---\r\nup: "[[Clay v1.2]]"\r\n---\r\n![[clay v1.2#^knead|a]] [[craft/Clay v1.2#Glaze#Dip]] [b](Clay%20v1.2.md) `[[Clay v1.2]]`\r\n'
    notes.commit({"Home.md": text}).move("craft/Clay v1.2.md", "art/Wet clay.md")
    notes.edit("art/Wet clay.md", "### Dip", "### Dip: twice").ok("fix", "--apply")
    assert notes.read("Home.md") == (
        '---\r\nup: "[[Wet clay]]"\r\n---\r\n![[Wet clay#^knead|a]] [[art/Wet clay#Glaze#Dip twice]] [b](Wet%20clay.md) `[[Clay v1.2]]`\r\n'
    )
    notes.check().passes()


def test_fix_writes_a_path_where_the_new_name_is_taken(notes):
    notes.commit({"Home.md": "[[Café]]\n", "b/Bar.md": "y\n"}).move("Café.md", "a/Bar.md").ok(
        "fix", "--apply"
    )
    assert notes.read("Home.md") == "[[a/Bar]]\n"


def test_rename_section_follows_into_wikilinks(notes):
    notes.commit(
        {TOML: '[workspace]\ndocs = ["**/*.md"]\n[vault]\n', "Home.md": "[[Clay v1.2#Glaze|g]]\n"}
    )
    notes.ok("rename-section", "glaze", "Slip and glaze")
    assert notes.read("Home.md") == "[[Clay v1.2#Slip and glaze|g]]\n"


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (
            {"v/.obsidian/app.json": "{}", "v/A.md": "x", "README.md": "x"},
            'root = "v"\npreset = "obsidian"',
        ),
        ({"A.md": "[[B]]", "B.md": "x"}, 'root = "."\npreset = "obsidian"'),
        (
            {f"ai/{CHUNK}": "x", "ai/concepts/a.md": concept("A", "[[ai/concepts/a]]")},
            'root = "ai"\npreset = "memory-mason"\nlink_prefix = true',
        ),
        ({"Kiln.md": canonical("kiln")}, 'preset = "closeout"'),
        ({"20 - Projects/Kiln/Tasks/A.md": task("A")}, 'preset = "vault-sync"'),
        (
            {f"{top}/{n}.md": f"[[{n + 1}]]" for top in ("de", "en") for n in range(60)},
            'root = "en"',
        ),
    ],
)
def test_init_finds_the_vault(repo, files, expected):
    assert "wikilinks" in repo.commit(files).ok("init").out and expected in repo.read(TOML)
    repo.check().passes()


def test_init_takes_no_shell_test_for_a_wikilink(repo):
    repo.commit(
        {"README.md": "```sh\n[[ -f x ]]\n```\n", "a.md": "[[#NAME]]", "b.md": "[[Slot]]"}
    ).ok("init")
    assert "[vault]" not in repo.read(TOML)


@pytest.mark.slow
@pytest.mark.parametrize("preset", ["obsidian", "memory-mason", "closeout", "vault-sync"])
def test_cached_findings_equal_fresh_ones(repo, preset):
    chance = random.Random(preset)
    folders = [
        "",
        "concepts/",
        "synthesis/",
        "atlas/",
        "20 - Projects/K/Tasks/",
        "_raw/2026-05-04/",
    ]
    names = ["a", "b", "A b", "kiln", "index", "001", "Tasks Index"]

    def path():
        return f"{chance.choice(folders)}{chance.choice(names)}.md"

    def note():
        targets = (
            chance.choice([path()[:-3], chance.choice(names)]) + chance.choice(["", "#H", "#^x"])
            for _ in range(3)
        )
        body = (
            chance.choice(["", "\n## H\n", "\nx ^x\n"])
            + "\n"
            + " ".join(f"[[{each}]]" for each in targets)
        )
        status = chance.choice(["seedling", "evergreen"])
        receipt = front(type="read-receipt") + body
        return chance.choice(
            [
                body,
                receipt,
                concept("C", body, status=status),
                task("T", body, status="blocked"),
                canonical("k", body),
            ]
        )

    repo.commit(config(preset) | {path(): note() for _ in range(20)})
    for _ in range(12):
        present = [each for each in repo.files() if each != TOML]
        repo.move(chance.choice(present[1:]), path()).write({present[0]: None}).write(
            {path(): note() for _ in range(2)}
        )
        assert repo.check().text == repo.report("check", "--no-cache").text
        assert repo.commit().audit().text == repo.report("validate-workspace", "--no-cache").text


def test_fix_keeps_front_matter_valid(notes):
    notes.commit({"Home.md": "---\nup: '[[Café|x]]'\n---\n"}).move("Café.md", "Ada's.md").ok(
        "fix", "--apply"
    )
    assert notes.read("Home.md") == "---\nup: '[[Ada''s|x]]'\n---\n"
    notes.commit().move("Ada's.md", "Bar.md").ok("fix", "--apply")
    assert notes.read("Home.md") == "---\nup: '[[Bar|x]]'\n---\n"
