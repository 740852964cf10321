"""Upkeep writes only what is true, and applies or names every input."""

import json

import pytest

from harness import Repo
from vaults import concept, config, entity, manifest, proposal, saved

TASK = "20 - Projects/Kiln/Tasks/Fit the burner.md"


@pytest.fixture
def compiled(repo):
    repo.commit(config("memory-mason"))

    def compile_day(day, *concepts, chunks=("Cache.",)):
        files = {f"_raw/2026-05-{day}/1015{n}0-abcd1234-001.md": t for n, t in enumerate(chunks)}
        extraction = saved(repo.write(files), {"concepts": concepts})
        result = repo.ok("vault", "compile", f"2026-05-{day}", "--extract", extraction, "--apply")
        repo.check().passes()
        return result.out

    return compile_day


def cache(**fields):
    return {"title": "Cache"} | fields


OLD, NEW = "TTL is 30 minutes.", "TTL is 10 minutes."
CHANGED = [{"point": OLD, "claim": NEW, "supersedes": True}]


@pytest.mark.parametrize("summary", [{}, {"summary": "Entries last 10 minutes."}])
def test_a_superseded_point_cites_its_capture_and_leaves_the_opening(repo, compiled, summary):
    first = cache(summary="The TTL is 30 minutes. It is in RAM.", key_points=[OLD])
    compiled("01", first, chunks=("Cache keys.", "Cache TTL is 30 minutes."))
    compiled("02", cache(key_points=["Keys are hashed."]))
    compiled("03", cache(contradictions=CHANGED, **summary))
    page = repo.read("concepts/cache.md")
    assert "(see _raw/2026-05-01/101510-abcd1234-001.md)" in page
    assert "10 minutes" in page.split("# Cache\n\n")[1].splitlines()[0]
    assert "It is in RAM." in page
    assert "10 minutes" in repo.read("index.md")
    assert "30 minutes" not in repo.read("index.md")


def test_an_old_page_does_not_tell_where_a_point_came_from(repo, compiled):
    sources = ["_raw/2026-04-01/001.md", "_raw/2026-04-02/001.md"]
    page = concept("Cache", f"\n## Key Points\n\n- {OLD}\n", sources=sources)
    repo.commit({"concepts/cache.md": page} | dict.fromkeys(sources, "Cache.\n"))
    compiled("03", cache(contradictions=CHANGED))
    assert "(see an earlier capture)" in repo.read("concepts/cache.md")
    assert "# Cache\n\nAbout Cache." in repo.read("concepts/cache.md")


def test_summaries_links_tags_and_near_duplicates(repo, compiled):
    table = "| Tag | Canonical | Aliases |\n|---|---|---|\n| db | database | sql, dbs |\n"
    repo.commit({"_meta/taxonomy.md": table})
    compiled("01", cache(summary="A store, e.g. Redis, vs. Disk. More.", tags=["SQL", "Speed"]))
    said = compiled("02", {"title": "Caching", "summary": "Again.", "related": ["Cache"]})
    assert "| A store, e.g. Redis, vs. Disk. |" in repo.read("index.md")
    assert "tags: [database, speed]" in repo.read("concepts/cache.md")
    assert repo.read("_meta/taxonomy.md") == table + "| speed | speed | |\n"
    assert "[[concepts/caching]]" in repo.read("concepts/cache.md")
    assert "“Caching” may duplicate concepts/cache.md" in said


@pytest.fixture
def synced(repo):
    repo.commit(config("vault-sync"))

    def sync(*entities, **fields):
        given = saved(repo, manifest(*entities, **fields))
        said = repo.ok("vault", "sync", given, "--commit", "--apply").out
        digests = sorted(repo.root.glob("90 - Meta/Sessions/*/*.md"))
        assert len(said.splitlines()) <= 3
        return digests[-1].read_text("utf-8")

    return sync


def test_a_parent_becomes_a_plan_only_while_planning(repo, synced):
    digest = synced(entity("Fit the burner", parent="Old plan", priority="high"))
    assert "parent: Old plan" in repo.read(TASK)
    assert "“Old plan” is not one note" in digest
    assert "`entities[0].priority` is not a known field" in digest
    synced(entity("Fit the burner", parent="Launch"), mode="planning", session="s-2")
    assert 'parent: "[[Launch]]"' in repo.read(TASK)
    assert "type: plan" in repo.read("20 - Projects/Kiln/Plans/Launch.md")


def test_emptied_blockers_and_a_changed_role(repo, synced):
    synced(entity("Fit the burner", blockers=["No gas"]), entity("Ada", "person", role="Fitter"))
    synced(entity("Fit the burner"), session="s-2")
    assert "## Blockers" in repo.read(TASK)
    later = entity("Fit the burner", blockers=[]), entity("Ada", "person", role="Foreman")
    synced(*later, session="s-3")
    assert "## Blockers" not in repo.read(TASK)
    assert "- Blockers: No gas" in repo.read(TASK) and "- Blockers cleared." in repo.read(TASK)
    assert "role: Foreman" in repo.read("55 - People/Ada.md")
    assert 'role: "Owner"' in synced(entity("Ada", "person", 0.7, role="Owner"), session="s-4")


def test_stubs_and_everyday_tools(repo, synced):
    things = (entity(name, "entity", 0.55) for name in ("Acme", "React", "Vitest"))
    digest = synced(entity("Adopt Vitest", "decision"), *things)
    stubs = {path.stem: path.read_text() for path in repo.root.glob("10 - */References/*.md")}
    assert stubs.keys() == {"Acme", "Vitest"}
    assert "auto_extracted: true" in stubs["Acme"]
    assert "**skip** entity React" in digest


def test_this_week(repo, synced):
    page = "60 - Tasks/This Week/This Week.md"
    synced(entity("Fit the burner", due="2026-05-29"), entity("Glaze", due="2026-07-01"))
    assert "Fit the burner" in repo.read(page)
    assert "Glaze" not in repo.read(page)
    synced(entity("Fit the burner", status="done"), session="s-2")
    assert "Fit the burner" not in repo.read(page)


def test_the_delta_from_a_project_that_names_the_vault(repo, synced, tmp_path):
    project = Repo(tmp_path / "project", "-b", "main").commit({"a.py": ""})

    def delta():
        env = {"OBSIDIAN_VAULT_PATH": str(repo.root)}
        assert "pending_count: 0" in project.ok("vault", "status", env=env).out
        return json.loads(project.ok("vault", "delta", "s-1", "--json", env=env).out)

    assert delta()["state"] == "first"
    synced(entity("Fit the burner"), git={"commits": [{"sha": project.git("rev-parse", "HEAD")}]})
    project.commit({"b.py": ""})
    assert [each["sha"] for each in delta()["commits"]] == [project.git("log", "-1", "--format=%h")]
    project.switch("--orphan", "other").commit()
    assert delta()["state"] == "stale_head"


@pytest.mark.parametrize("is_inside", [True, False])
def test_an_absolute_patch_target(repo, is_inside):
    target = (repo.root if is_inside else repo.root.parent / "other") / "Notes/Kiln.md"
    text = "# Kiln\n\n## Notes\n"
    repo.commit(config() | {"Notes/Kiln.md": text, "P.md": proposal(str(target), text, "- New.")})
    status = repo.mnemo("vault", "patch", "apply", "P.md", "--apply").status
    assert (status == 0, "- New." in repo.read("Notes/Kiln.md")) == (is_inside, is_inside)


def test_ranking_memories(repo):
    notes = {
        "glaze": "Mix the glaze thin.",
        "flue": "Sweep the flue.",
        "wood": "A glaze needs ash.",
    }
    repo.commit({f"memory/{name}.md": text for name, text in notes.items()})
    repo.write({"memory/MEMORY.md": "", "handoff.md": "Worked on a glaze."})
    said = repo.ok("vault", "gc", "rank", "--text-file", "handoff.md", "--json").out
    assert [each["name"] for each in json.loads(said)["memories"]] == ["glaze", "wood"]


def test_the_graph_proposes_steps_and_names_tags(repo):
    notes = {f"n{n}.md": "---\naliases: [Other]\n---\n#kiln\n" for n in range(10)}
    graph = json.loads(repo.commit(config() | notes).ok("graph").out)
    assert (graph["nodes"][0]["tags"], graph["nodes"][0]["aliases"]) == (["kiln"], ["Other"])
    assert [each["paths"] for each in graph["proposals"]] == [[path] for path in notes]
    command = graph["proposals"][0]["proposal"].split("`")[1]
    repo.ok(*command.split()[1:])
    assert "Archive/n0.md" in repo.git("ls-files")
