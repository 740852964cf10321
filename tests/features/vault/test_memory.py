"""`vault gc`: decay, reinforcement and an archive that can be undone."""

import itertools
import json
import os
import re
from datetime import date, timedelta

import pytest

from harness import Repo
from vaults import front, repeats_unchanged

INDEX = "# Memory\r\n\r\n- [A](a.md) — first  hook\r\n- [B](b.md) — second\r\n  goes on\r\n\r\n## More\r\n\r\n- [C](c.md)\r\n"


def memory(idle, body="Words.\n", **fields):
    return (
        front(**dict(tier="active", hits=0, last_used=str(date.today() - timedelta(idle))) | fields)
        + body
    )


def report(repo, *options):
    return {
        row["name"]: row
        for row in json.loads(repo.ok("vault", "gc", "report", "--json", *options).out)["memories"]
    }


@pytest.fixture
def memories(repo):
    files = {
        "a.md": memory(15, "See [b](b.md).\n"),
        "b.md": memory(1, "See [a](a.md) and [c](./c.md).\n"),
        "c.md": memory(1),
    }
    return repo.commit(
        {f"memory/{name}": text for name, text in (files | {"MEMORY.md": INDEX}).items()}
    )


@pytest.mark.parametrize(
    ("idle", "fields", "stale"),
    [
        (14, {}, False),
        (15, {}, True),
        (42, {"hits": 2}, False),
        (43, {"hits": 2}, True),
        (120, {"hits": 50}, False),
        (121, {"hits": 50}, True),
        (999, {"tier": "evergreen"}, False),
        (0, {"last_used": None}, False),
    ],
)
def test_the_idle_window(repo, idle, fields, stale):
    before = repo.commit({"MEMORY.md": "- [M](m.md)\n", "m.md": memory(idle, **fields)}).files()
    assert (report(repo)["m"]["status"] == "stale") == stale
    assert ("archive/m.md" in repo.ok("vault", "gc", "run").out, repo.files()) == (stale, before)
    repeats_unchanged(repo, "vault", "gc", "run", "--apply")
    assert ("archive/m.md" in repo.files(), "m.md" in repo.read("MEMORY.md")) == (stale, not stale)


def test_init_adds_only_what_is_missing(repo):
    files = {
        "a.md": "---\nname: A # Mine.\nhits: 3\n---\nSee [[hard-ban-list]].\n",
        "b.md": front(type="feedback"),
        "c.md": "Hard ban: lead.\n",
    }
    repo.commit(files | {"MEMORY.md": "", "bad.md": "---\na: [\n---\n"})
    assert "bad.md" in repeats_unchanged(repo, "vault", "gc", "init", "--apply")
    assert repo.read("a.md") == files["a.md"].replace(
        "3\n", f"3\ntier: active\nlast_used: {date.today()}\n"
    )
    assert [row["tier"] for row in report(repo).values()] == ["active", "evergreen", "evergreen"]


@pytest.mark.parametrize("order", ["abc", "cba", "bac"])
def test_archiving_is_undone_to_the_byte_in_any_order(memories, order):
    bodies = {name: memories.read(f"memory/{name}.md").rpartition("---")[2] for name in "abc"}
    for back in itertools.islice(itertools.permutations("abc"), 0, 6, 2):
        for name in order:
            memories.ok("vault", "gc", "archive", name, "--apply")
        assert "- " not in memories.read("memory/MEMORY.md")
        memories.check().passes()
        for name in back:
            memories.ok("vault", "gc", "promote", name, "--apply")
        assert memories.read("memory/MEMORY.md") == INDEX
    for name, body in bodies.items():
        assert memories.read(f"memory/{name}.md").replace("./", "").endswith(body.replace("./", ""))


def test_reinforcing_counts_once_a_day_and_brings_a_memory_back(memories, tmp_path):
    memories.ok("vault", "gc", "run", "--apply")
    memories.edit("memory/MEMORY.md", "# Memory", "Intro.\r\n\r\n# Memory")
    (tmp_path / "talk.txt").write_text("We needed c.")
    repeats_unchanged(
        memories,
        "vault",
        "gc",
        "reinforce",
        "--topics",
        "a",
        "--transcript",
        tmp_path / "talk.txt",
        "--apply",
    )
    assert [(row["hits"], row["idle_days"]) for row in report(memories).values()] == [
        (1, 0),
        (0, 1),
        (1, 0),
    ]
    assert memories.read("memory/MEMORY.md") == f"Intro.\r\n\r\n{INDEX}"
    assert "no memory `zebra`" in memories.fails(2, "vault", "gc", "reinforce", "zebra", "--apply")


def test_a_folder_outside_git_and_a_damaged_shelf(repo, tmp_path):
    folder = Repo(tmp_path / "elsewhere").write({"MEMORY.md": "- [M](m.md)\n", "m.md": memory(99)})
    assert "--memory-dir" in repo.fails(2, "vault", "gc", "report", env={"HOME": str(tmp_path)})
    repo.ok("vault", "gc", "run", "--apply", "--memory-dir", folder.root)
    assert report(repo, "--memory-dir", folder.root)["m"]["status"] == "archived"
    assert "archive/index.json" in folder.write({"archive/index.json": "[]"}).fails(
        2, "vault", "gc", "promote", "m", "--apply"
    )


@pytest.mark.parametrize("ignored", [False, True])
def test_links_round_trip_where_git_sees_nothing(repo, tmp_path, ignored):
    folder = Repo(
        repo.commit({".gitignore": "memory/\n"}).root / "memory"
        if ignored
        else tmp_path / "elsewhere"
    )
    index, body = (
        "- [A](a.md), see [B](b.md)\n- [B](b.md)\n",
        "[b](b.md#x) [up](../up.md) `[b](b.md)`\n",
    )
    folder.write({"MEMORY.md": index, "a.md": memory(0, body), "b.md": memory(0, "# X\n")})
    folder.ok("vault", "gc", "archive", "a", "--apply")
    assert folder.read(
        "MEMORY.md"
    ) == "- [B](b.md)\n" and "[b](../b.md#x) [up](../../up.md) `[b](b.md)`" in folder.read(
        "archive/a.md"
    )
    folder.ok("vault", "gc", "archive", "b", "--apply")
    folder.ok("vault", "gc", "promote", "a", "--apply")
    assert folder.read("MEMORY.md") == "- [A](a.md), see [B](archive/b.md)\n"
    folder.ok("vault", "gc", "promote", "b", "--apply")
    assert (folder.read("MEMORY.md"), folder.read("a.md")) == (index, memory(0, body))


@pytest.mark.parametrize(
    ("line", "stays"),
    [
        ("Never fire on Friday; see [a](a.md).", True),
        ("- Never fire on Friday; see [a](a.md) and [c](c.md).", True),
        ("- Glazes: [notes](a.md), and see [c](c.md)", False),
        ("- What we know of glazes is in a.md", False),
        ("| Glazes | [a](a.md) |", False),
        ("[a](a.md) — glazes", False),
    ],
)
def test_only_a_memory_s_entries_leave_the_index(memories, line, stays):
    memories.append("memory/MEMORY.md", f"\r\n{line}\r\n").commit()
    memories.ok("vault", "gc", "run", "--dry-run")
    assert line in memories.read("memory/MEMORY.md")
    memories.ok("vault", "gc", "run", "--apply")
    assert (line in memories.read("memory/MEMORY.md").replace("archive/", "")) == stays
    memories.check().passes()


def gc(repo, *arguments):
    return repo.ok("vault", "gc", *arguments, "--apply").out


def folder_with(repo, index):
    return repo.commit({"MEMORY.md": index} | {f"{name}.md": memory(1) for name in "abc"})


@pytest.mark.slow
@pytest.mark.parametrize(
    ("line", "without_a", "without_b"),
    [
        (
            "- [A](a.md) · [B](b.md) · [C](c.md)",
            "- [B](b.md) · [C](c.md)",
            "- [A](a.md) · [C](c.md)",
        ),
        (
            "- Kiln: [A](a.md) (hot), [B](b.md) (wet)",
            "- Kiln: [B](b.md) (wet)",
            "- Kiln: [A](a.md) (hot)",
        ),
        ("**[A](a.md)** | **[B](b.md)**", "**[B](b.md)**", "**[A](a.md)**"),
        ("- [[a]] and [[b]]", "- [[b]]", "- [[a]]"),
        (
            "- [A](a.md) is like [B](b.md)",
            "- [A](archive/a.md) is like [B](b.md)",
            "- [A](a.md) is like [B](archive/b.md)",
        ),
    ],
)
def test_a_memory_s_neighbours_stay_on_the_line(repo, line, without_a, without_b):
    index = f"# Memory\n\n{line}\n"
    folder_with(repo, index)
    for name, left in (("a", without_a), ("b", without_b)):
        gc(repo, "archive", name)
        assert repo.read("MEMORY.md") == f"# Memory\n\n{left}\n"
        gc(repo, "promote", name)
    for going, coming in zip(itertools.permutations("abc"), ["abc", "cab"] * 3, strict=True):
        for verb, names in (("archive", going), ("promote", coming)):
            for name in names:
                gc(repo, verb, name)
        assert repo.read("MEMORY.md") == index


def test_an_entry_returns_beside_a_line_that_was_reworded(repo):
    gc(folder_with(repo, "- [A](a.md) — hot · [B](b.md)\n- [C](c.md)\n"), "archive", "a")
    gc(repo.edit("MEMORY.md", "[B]", "[Bee]"), "promote", "a")
    assert repo.read("MEMORY.md") == "- [Bee](b.md)\n- [A](a.md) — hot\n- [C](c.md)\n"


@pytest.mark.parametrize("neighbour", ["- [Ay](a.md)\n  goes on\n", "- Other\n"])
def test_a_line_returns_to_its_heading(repo, neighbour):
    index = "## Kiln\n\n- [A](a.md)\n- [B](b.md)\n\n## Rules\n\n- [C](c.md)\n"
    gc(folder_with(repo, index), "archive", "b")
    gc(repo.edit("MEMORY.md", "- [A](a.md)\n", neighbour), "promote", "b")
    assert repo.read("MEMORY.md") == index.replace("- [A](a.md)\n", neighbour)


def test_a_new_memory_may_take_an_archived_name(repo, tmp_path):
    gc(folder_with(repo, "- [A](a.md)\n- [B](b.md)\n"), "archive", "a")
    repo.append("MEMORY.md", "- [New](a.md)\n").commit({"a.md": memory(99), "b.md": memory(99)})
    assert "Left a.md alone" in gc(repo, "run")
    assert repo.read("MEMORY.md") == "- [New](a.md)\n"
    (tmp_path / "talk.txt").write_text("We needed a.")
    assert "1 memory" in gc(repo, "reinforce", "--transcript", tmp_path / "talk.txt")


def test_the_folder_is_found_where_claude_is_configured(repo, tmp_path):
    name = re.sub(r"[^A-Za-z0-9]", "-", os.path.realpath(repo.root))
    folder = f"projects/{name}/memory"
    files = {f"{folder}/MEMORY.md": "- [M](mine.md)\n", f"{folder}/mine.md": memory(1)}
    Repo(tmp_path / "claude").write(files)
    env = {"HOME": str(tmp_path), "CLAUDE_CONFIG_DIR": str(tmp_path / "claude")}
    assert "mine" in repo.ok("vault", "gc", "report", "--json", env=env).out
