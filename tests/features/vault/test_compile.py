"""Memory Mason's upkeep: compile and refresh."""

import json
import random
from datetime import date, timedelta

import pytest

from harness import TOML, Repo
from vaults import CHUNK, DAY, concept, config, front, opaque, repeats_unchanged, saved, synthesis

GAS = "concepts/gas.md"
POINTS = "\n## Key Points\n\n- Fire to cone 6.\n- Use propane,\n  in bottles.\n\n## My notes\n\nKeep this.\n"


@pytest.fixture
def mason(repo):
    page = concept(
        "Gas firing",
        POINTS,
        aliases=["Propane firing"],
        sources=["_raw/2026-05-01/001.md"],
        created="2026-05-01",
    )
    return repo.commit(
        config("memory-mason")
        | {CHUNK: "Gas heats evenly.\n", GAS: page.replace("tags:", "# Mine.\ntags:")}
    )


def command(repo, *concepts, day=DAY, **more):
    return (
        "vault",
        "compile",
        day,
        "--extract",
        saved(repo, {"concepts": concepts, **more}),
        "--apply",
    )


def new(title, **fields):
    return {"title": title, "summary": f"About {title}."} | fields


def test_alone_it_shows_the_day_and_writes_nothing(mason):
    token = f"ghp_{opaque(36)}"
    before = mason.write({f"_raw/{DAY}/002.md": token, f"_raw/{DAY}/notes.md": "No chunk."}).files()
    data = json.loads(mason.ok("vault", "compile", f"_raw/{DAY}/", "--json").out)
    assert (
        data["text"] == "Gas heats evenly.\n\n" + "*" * 40
        and data["concepts"][0]["title"] == "Gas firing"
    )
    assert (
        "+About Flue." in mason.ok(*command(mason, new("Flue"))[:-1]).out
        and mason.files() == before
    )
    assert "changed since" in mason.fails(1, *command(mason, hash="0" * 16))
    repeats_unchanged(mason.write({f"_raw/{DAY}/002.md": None}), *command(mason))
    assert mason.ok("vault", "compile", DAY).out == "Already compiled (unchanged)\n"
    assert "More" in mason.append(CHUNK, "More").ok("vault", "compile", DAY).out


@pytest.mark.parametrize(
    "names",
    [
        {"title": "GAS"},
        {"title": "gas  firing!"},
        {"title": "Propane firing"},
        {"title": "LPG", "aliases": ["Gas"]},
    ],
)
def test_a_duplicate_is_merged_and_the_author_s_text_stays(mason, names):
    before = mason.read(GAS)
    merged = names | {
        "summary": "Other words.",
        "key_points": ["fire to cone 6", "Preheat."],
        "tags": ["Kiln", "Heat Work"],
    }
    repeats_unchanged(mason, *command(mason, merged), "--force")
    page = mason.read(GAS)
    assert [path for path in mason.files() if path.startswith("concepts/")] == [GAS]
    assert (
        before.partition("# Gas firing")[2].replace("bottles.\n", "bottles.\n- Preheat.\n") in page
    )
    assert '# Mine.\ntags: ["kiln", "heat-work"]' in page and 'created: "2026-05-01"' in page
    assert f'001.md", "{CHUNK}"]' in page and 'confidence: "high"' in page


def test_contradiction_and_supersession_keep_the_old_words(mason):
    conflicts = [
        {"point": "cone 6", "claim": "Fire to cone 10."},
        {"point": "Use propane", "claim": "Use mains gas.", "supersedes": True},
    ]
    repeats_unchanged(
        mason, *command(mason, {"title": "Gas", "contradictions": conflicts}), "--force"
    )
    page = mason.read(GAS)
    assert "- Fire to cone 6.\n  > [!contradiction]" in page and "- Fire to cone 10." in page
    assert "- Use mains gas.\n  > [!note] Superseded: previously “Use propane, in bottles.”" in page


def test_a_gap_is_flagged_until_it_is_filled(mason):
    repeats_unchanged(mason, *command(mason, new("Flue", confidence="low")))
    assert "[!gap]" in mason.read("concepts/flue.md")
    repeats_unchanged(
        mason, *command(mason, new("Flue", confidence="low", key_points=["A", "B", "C"])), "--force"
    )
    assert "[!gap]" not in mason.read("concepts/flue.md")


@pytest.mark.parametrize(
    "title",
    [
        "../../etc/x",
        "a/b # c",
        "[[x|y]] ]]",
        "two\n## lines",
        "index",
        "CON",
        "%% <!-- `x",
        "true",
        "가" * 400,
        "a: 'b\" {{c}}",
    ],
)
def test_no_title_leaves_its_folder_or_breaks_a_page(mason, title):
    text = title.replace("[[", "")
    repeats_unchanged(
        mason,
        *command(
            mason,
            *(
                {"title": name, "summary": text, "key_points": [text], "tags": [title]}
                for name in (title, "A", "B", "C", "D")
            ),
        ),
    )
    assert (
        len(
            [
                path
                for path in mason.files()
                if path.startswith("concepts/") and path.count("/") == 1
            ]
        )
        == 6
    )
    mason.audit().is_clean()


def test_titles_that_differ_in_a_sign_are_apart(mason):
    mason.ok(*command(mason, new("C"), new("C++"), new("C#")))
    assert {"concepts/c.md", "concepts/c-plus-plus.md", "concepts/c-sharp.md"} < set(mason.files())


@pytest.mark.parametrize(
    ("supplied", "field"),
    [
        ({"summary": "x"}, "concepts[0].title` is missing"),
        ({"title": "Flue"}, "concepts[0].summary"),
        (new("???"), "concepts[0].title"),
        (new("Flue", confidence="sure"), "concepts[0].confidence"),
        (new("Flue", keypoints=[]), "`key_points`"),
        (new("Flue", sources=["009.md"]), "concepts[0].sources"),
        (new("Flue", related=["Nothing"]), "concepts[0].related"),
        (
            new("Gas", contradictions=[{"point": "No such", "claim": "x"}]),
            "contradictions[0].point",
        ),
        (new("Flue\ud800"), "concepts[0].title"),
    ],
)
def test_a_malformed_extraction_names_the_field(mason, supplied, field):
    assert field in mason.fails(2, *command(mason, supplied))


def test_what_the_gate_would_reject_is_refused(mason):
    token = f"ghp_{opaque(36)}"
    for field in ("title", "tags", "related", "key_points"):
        said = mason.fails(1, *command(mason, new("Flue") | {field: token}))
        assert f"concepts[0].{field}" in said and token[8:].lower() not in said.lower()
    assert "broken-link" in mason.fails(
        1, *command(mason, new("Flue", key_points=["[[concepts/gone]]"]))
    )
    assert "_meta/state.json" in mason.write({"_meta/state.json": "{"}).fails(
        2, *command(mason, new("Flue"))
    )
    for day in ("2020-01-01", "../x", f"/tmp/{DAY}"):
        mason.fails(2, "vault", "compile", day)


def test_records_and_context_keep_what_others_wrote(mason):
    mason.write({"_meta/state.json": '{"total_cost_usd": 1.5}'})
    repeats_unchanged(
        mason, *command(mason, context={"focus": "Burners", "open_decisions": ["Which flue"]})
    )
    mason.edit("_meta/context.md", "- Which flue", "- Which flue\n- Mine")
    repeats_unchanged(mason, *command(mason, context={"focus": "Shelves"}), "--force")
    context = mason.read("_meta/context.md")
    assert (
        "- Mine" in context
        and "Shelves" in context
        and "Burners" not in context
        and "flue" not in context
    )
    assert json.loads(mason.read("_meta/state.json"))["total_cost_usd"] == 1.5
    assert "`context`" in mason.fails(
        2, *command(mason, context={"focus": "word " * 299}), "--force"
    )


def test_refresh_keeps_prose_summaries_and_line_ends(mason):
    index = "# Index\r\n\r\nMine.\r\n\r\n| Type | Article | Summary | Updated |\r\n|--|--|--|--|\r\n| concept | [[concepts/gas]] | Reworded. | 2020-01-01 |\r\n| concept | [[concepts/gone]] | x | 2020-01-01 |\r\n\r\nAlso mine.\r\n"
    mason.commit({"index.md": index, "concepts/gone.md": concept("Gone", status="draft")})
    mason.write({"concepts/gone.md": None}).edit(GAS, "seedling", "evergreen")
    repeats_unchanged(mason, "vault", "refresh", "--apply")
    after = mason.read("index.md")
    assert after.startswith(index.partition("2020")[0]) and after.endswith(
        "|\r\n\r\nAlso mine.\r\n"
    )
    assert "gone" not in after and "2020" not in after and "seedling" in mason.read(GAS)


@pytest.mark.parametrize(
    "settings",
    [".env", "memory-mason.json", "home/.memory-mason/.env", "home/.memory-mason/config.json"],
)
def test_the_vault_is_found_by_memory_mason_s_settings(repo, tmp_path, settings):
    vault = Repo(tmp_path / "my vault").write({f"brain/{CHUNK}": "Gas."})
    home = dict.fromkeys(("HOME", "USERPROFILE"), str(repo.root / "home"))
    assert "~/.memory-mason/config.json" in repo.fails(2, "vault", "compile", env=home)
    variables = (
        f'export MEMORY_MASON_VAULT_PATH="{vault.root}"\r\nMEMORY_MASON_SUBFOLDER=brain # here\r\n'
    )
    repo.write(
        {
            settings: variables
            if settings.endswith(".env")
            else json.dumps({"vaultPath": str(vault.root), "subfolder": "brain"})
        }
    )
    repo.ok(*command(repo, new("Gas")), env=home)
    assert "[[concepts/gas]]" in vault.read("brain/index.md") and TOML not in vault.files()


def test_captures_that_git_ignores_are_compiled(repo):
    repo.commit(config("memory-mason") | {".gitignore": "_raw/\n", CHUNK: "Gas."})
    repeats_unchanged(repo, *command(repo, new("Gas", key_points=[f"See [[{CHUNK[:-3]}]]"])))
    repo.audit().is_clean()


@pytest.mark.slow
def test_forty_days_from_an_empty_vault(repo):
    repo.commit(config("memory-mason"))
    chance, tags = random.Random(40), ["air", "clay", "heat"]
    for number in range(40):
        day = str(date(2026, 5, 1) + timedelta(number))
        repo.write(
            {
                f"_raw/{day}/00{n}.md": f"Notes {n} of {day}.\n"
                for n in range(1, chance.randint(2, 3))
            }
        )
        titles = ["Kiln", *(f"Idea {chance.randrange(25)}" for _ in range(2))]
        concepts = [
            new(
                title,
                tags=chance.sample(tags, 2) if title != "Kiln" else [],
                key_points=[f"Seen on {day}."],
            )
            for title in titles
        ]
        syntheses = [{"tag": "air", "pattern": "Air decides."}] * (number % 10 == 0)
        repeats_unchanged(repo, *command(repo, *concepts, day=day, syntheses=syntheses))
        assert ("synthesis/air.md" in repo.files()) == (number >= 10)
    repo.audit().is_clean()
    files = repo.files()
    (fold,) = (path for path in files if path.startswith("_meta/folds/"))
    assert fold.endswith("-n16.md") and repo.read(fold).count("] compile | 2026-05-") == 16
    assert repo.read("_meta/log.md").count("\n## [") == 40 - 16 + 1
    assert {f"atlas/{tag}.md" for tag in tags} < set(files) and len(
        json.loads(files["_meta/manifest.json"])["sources"]
    ) == 40
    assert "status: growing" in repo.read("concepts/kiln.md") and b"status: evergreen" in b"".join(
        files.values()
    )
    assert "up to date" in repo.ok("vault", "refresh").out


def test_a_long_log_is_folded_several_times(mason):
    mason.commit(
        {
            "_meta/log.md": "".join(
                f"## [{DAY}T10:{n // 60:02}:{n % 60:02}Z] compile | x\n- N: {n}\n\n"
                for n in range(70)
            )
        }
    )
    repeats_unchanged(mason, "vault", "refresh", "--apply")
    text = b"".join(text for path, text in mason.files().items() if path.startswith("_meta/"))
    assert (
        all(text.count(b"- N: %d\n" % n) == 1 for n in range(70))
        and text.count(b"<!-- folded:") == 3
    )


def test_refresh_keeps_links_to_pages_not_yet_written_and_follows_a_rename(mason):
    repeats_unchanged(mason, *command(mason, *(new(f"C{n}", tags=["kiln"]) for n in range(4))))
    mine = "- [[concepts/raku]] - Write this.\n\n```\n- [[concepts/c1]]\n```\n"
    mason.edit("atlas/kiln.md", "About C0.", "Reworded.").append("atlas/kiln.md", mine).commit()
    mason.move("concepts/c0.md", "concepts/zero.md").edit("_meta/context.md", "/c0", "/zero")
    repeats_unchanged(mason, "vault", "refresh", "--apply")
    assert mason.read("atlas/kiln.md").endswith(
        mine
    ) and "[[concepts/zero]] - Reworded." in mason.read("atlas/kiln.md")
    mason.audit().rejects("broken-link").warns()


def test_pages_in_another_case_or_unicode_form_get_no_twin(mason):
    pages = {
        "Index.md": "# Index\n",
        "atlas/E\u0301.md": front(title="É", type="moc", created=DAY, updated=DAY),
    }
    repeats_unchanged(
        mason.commit(pages), *command(mason, *(new(f"C{n}", tags=["é"]) for n in range(5)))
    )
    assert "index.md" not in mason.files() and "atlas/é.md" not in mason.files()
    mason.audit().is_clean()


def test_nothing_supplied_is_dropped_or_flattened(mason):
    details = "Steps:\n\n- a\n  - b\n\n```sh\nls\n\ncd x\n```\n\n| a |\n|---|\n| b |"
    points = ["Cool at 5 C", "Cool at -5 C", "x < 3", "x > 3", "See [[gas]]"]
    concepts = (
        new("Oil", aliases=["Fuel"], key_points=points, details=details),
        new("Wood", aliases=["Fuel"]),
        new("LPG", aliases=["Gas"]),
    )
    assert "Merged “LPG”" in repeats_unchanged(mason, *command(mason, *concepts), "--force")
    page = mason.read("concepts/oil.md")
    assert (
        details in page
        and "".join(f"- {each}\n" for each in points).replace("[[", "[[concepts/") in page
    )
    assert "About Wood." in mason.read("concepts/wood.md") and "About LPG." in mason.read(GAS)


def test_an_open_contradiction_is_settled_by_a_supersession(mason):
    conflict = {"point": "Fire to cone 6", "claim": "Use cone 10."}
    mason.ok(
        *command(
            mason,
            {
                "title": "Gas",
                "contradictions": [conflict, {"point": "propane", "claim": "Use cone 1"}],
            },
        )
    )
    repeats_unchanged(
        mason,
        *command(mason, {"title": "Gas", "contradictions": [conflict | {"supersedes": True}]}),
        "--force",
    )
    page = mason.read(GAS)
    assert (
        page.count("[!contradiction]"),
        page.count("- Use cone 10."),
        page.count("- Use cone 1\n"),
    ) == (1, 1, 1)


def test_a_gap_callout_that_was_added_to_stays(mason):
    mason.ok(*command(mason, new("Flue", confidence="low")))
    mason.edit("concepts/flue.md", "passing.\n", "passing.\n> Ask Ada.\n").ok(
        *command(mason, new("Flue")), "--force"
    )
    assert "passing.\n> Ask Ada.\n" in mason.read("concepts/flue.md")


def test_a_new_summary_is_used_or_said_to_be_left(mason):
    fuller = new("Gas firing", summary="It is quick.", key_points=["Mind the flue."])
    assert "summary is not used" in mason.ok(*command(mason, fuller)[:-1]).out
    mason.ok(*command(mason, new("Gas firing", summary="It is quick.")))
    assert "It is quick." in mason.read(GAS)


def test_a_synthesis_s_list_follows_a_renamed_concept(mason):
    page = synthesis().replace("concepts: []", 'concepts: ["concepts/gas"]')
    mason.commit({"synthesis/kiln.md": page}).move(GAS, "concepts/fuel.md")
    repeats_unchanged(mason, "vault", "refresh", "--apply")
    assert "concepts/fuel" in mason.read("synthesis/kiln.md")
    assert "evergreen" in mason.read("concepts/fuel.md")


def test_the_briefing_holds_the_taxonomy(mason):
    mason.write({"_meta/taxonomy.md": "- kiln, not oven\n"})
    assert "kiln, not oven" in mason.ok("vault", "compile", DAY).out


def test_an_archived_capture_is_still_raw(mason):
    mason.commit({CHUNK: "We spoke of [[Gone]].\n"}).move(f"_raw/{DAY}", f"_archive/{DAY}")
    mason.check().passes()
