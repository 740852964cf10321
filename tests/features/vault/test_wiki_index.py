"""`vault refresh` adds to a wiki's index, in the index's own form."""

import json

import pytest

from vaults import config, front

SLIP = "# Liquid slip\n\nClay in water. It coats a pot.\n"
PAGES = {"c/glaze.md": "# Glaze\n", "c/slip.md": SLIP}
WIKI = config(extra='index = "index.md"\n')


def refreshed(repo, index, pages=PAGES):
    repo.commit(WIKI | pages | {"index.md": index}).ok("vault", "refresh", "--apply")
    assert "up to date" in repo.ok("vault", "refresh", "--apply").out
    return repo.read("index.md")


def unindexed(repo):
    return json.loads(repo.ok("vault", "status", "--json").out)["unindexed"]


@pytest.mark.parametrize(
    ("row", "new"),
    [
        ("- [[glaze]] — Glass.", "- [[slip]] — Clay in water."),
        ("* **[[c/glaze]]**: Glass.", "* **[[c/slip]]**: Clay in water."),
        ("- [[c/glaze.md|The glaze]] - Glass.", "- [[c/slip.md|Liquid slip]] - Clay in water."),
        ("- [Glaze](./c/glaze.md) - Glass.", "- [Liquid slip](./c/slip.md) - Clay in water."),
        ("- [glaze](c/glaze.md) (old)", "- [slip](c/slip.md) Clay in water."),
        ("- [[glaze]]", "- [[slip]]"),
        ("[[glaze]] —— Glass.", "[[slip]] —— Clay in water."),
        ("7. [[glaze]]: Glass.", "8. [[slip]]: Clay in water."),
        ("- 🔥 [[glaze]] — Glass.", "- [[slip]] — Clay in water."),
        ("> [!note] Coats\n> - [[glaze]]", "> - [[slip]]"),
        ("| [[glaze]] — Glass. |", "| [[slip]] — Clay in water. |"),
        ("- Coats\n  - [[glaze]]", "  - [[slip]]"),
        ("- [[glaze]] - Glass,\n  melted.\n\n  - Shiny.", "- [[slip]] - Clay in water."),
        ("- [[glaze]] - Glass,\nmelted.", "- [[slip]] - Clay in water."),
    ],
)
def test_a_new_item_has_the_form_of_the_others(repo, row, new):
    assert refreshed(repo, f"# Index\n\n{row}\n\nEnd.\n") == f"# Index\n\n{row}\n{new}\n\nEnd.\n"


def test_a_table_s_columns_are_filled_from_the_page(repo):
    table = (
        "| Date       | Page           | What it is about      | Type | Owner |\n"
        "| ---------- | -------------- | --------------------- | ---- | ----- |\n"
        "| 2026-01-01 | [[glaze\\|G]]   | Glass on a fired pot. | coat | Ann   |\n"
    )
    slip = front(title="S", type="mud", updated="2026-05-04", summary="Wet | dry")
    assert refreshed(repo, table, PAGES | {"c/slip.md": slip}) == table + (
        "| 2026-05-04 | [[slip\\|S]]    | Wet \\| dry            | mud  |       |\n"
    )


def test_rows_in_alphabetical_order_stay_so(repo):
    pages = {f"{name}.md": "" for name in "abcdefg"}
    assert refreshed(repo, "- [[b]]\n- [[c]]\n- [[e]]\n- [[f]]\n", pages) == "".join(
        f"- [[{name}]]\n" for name in "abcdefg"
    )


def test_a_spaced_list_stays_spaced(repo):
    pages = {f"{name}.md": "" for name in "abc"}
    assert refreshed(repo, "- [[b]]\n\n- [[a]]\n", pages) == "- [[b]]\n\n- [[a]]\n\n- [[c]]\n"


def test_a_page_goes_beside_its_folder_and_the_pages_that_it_links_to(repo):
    pages = {f"{name}.md": "" for name in ("c/gas", "c/glaze", "c/ash", "p/ann", "p/bo", "c/zinc")}
    pages |= {
        "c/flue.md": "[[gas]] [[oil]]",
        "c/zinc.md": "Not [[gas]].",
        "c/oil.md": "",
        "c/tin.md": "",
    }
    index = "## Fire\n- [[gas]]\n- [[oil]]\n{}## Coats\n- [[glaze]]\n- [[ash]]\n- [[tin]]\n{}"
    index += "## People\n- [[ann]]\n{}"
    assert refreshed(repo, index.format("", "", ""), pages) == index.format(
        "- [[flue]]\n", "- [[zinc]]\n", "- [[bo]]\n"
    )


@pytest.mark.parametrize(
    ("tail", "added"),
    [
        ("", "\n## Deep dives\n\n- [[why]] — Because of glaze.\n"),
        ("\n## Deep dives (0)\n", "\n- [[why]] — Because of glaze.\n"),
        ("\n## Deep-dives\n\n| Page | Summary |\n|-|-|\n", "| [[why]] | Because of glaze. |\n"),
    ],
)
def test_a_folder_s_first_page(repo, tail, added):
    index = f"# Index\n\n## C\n\n- [[glaze]] — Glass.\n{tail}"
    pages = {"c/glaze.md": "", "deep-dives/why.md": "Because of [[glaze]].\n"}
    assert refreshed(repo, index, pages) == index + added


def test_folders_that_reach_the_wiki_through_others_are_added_in_one_run(repo):
    pages = {
        "a/a.md": "[[index]]",
        "b/b.md": "[[a]]",
        "b/b2.md": "",
        "c/c.md": "[[b2]]",
        "d/d.md": "",
    }
    assert refreshed(repo, "- [[a]]\n", pages) == (
        "- [[a]]\n\n## B\n\n- [[b]]\n- [[b2]]\n\n## C\n\n- [[c]]\n"
    )


def test_in_one_folder_a_page_goes_with_those_of_its_type(repo):
    pages = dict.fromkeys(("ann.md", "bob.md"), front(type="person") + "[[clay]] [[ash]]")
    pages |= dict.fromkeys(("clay.md", "ash.md"), front(type="concept"))
    pages |= {"about.md": "", "zinc.md": ""}
    index = "- [[about]]\n## People\n- [[bob]]\n{}## Concepts\n- [[clay]]\n- [[ash]]\n{}"
    assert refreshed(repo, index.format("", ""), pages) == index.format(
        "- [[ann]]\n", "- [[zinc]]\n"
    )


def test_rows_are_not_joined_to_a_quotation_below(repo):
    index = "- [[glaze]]\n{}\n> Remark.\n"
    assert refreshed(repo, index.format("")) == index.format("- [[slip]]\n")


def test_many_pages_do_not_join_a_selection(repo):
    names = [f"n{number:02}" for number in range(21)]
    pages = {f"c/{name}.md": "" for name in ("best", "worst", *names)}
    index = "## Verified\n- [[best]]\n## Refuted\n- [[worst]]\n"
    rows = "".join(f"- [[{name}]]\n" for name in names)
    assert refreshed(repo, index, pages) == f"{index}\n## C\n\n{rows}"


def test_a_table_about_something_else_gets_no_rows(repo):
    index = "## C\n\n| Kind | Count | Example |\n|-|-|-|\n| Coats | 1 | See [[glaze]] |\n"
    assert refreshed(repo, index) == f"{index}\n- [[slip]] - Clay in water.\n"


def test_one_list_of_all_folders_takes_a_new_one(repo):
    pages = {f"{name}/{name}.md": "" for name in "abcd"}
    assert refreshed(repo, "- [[a]]\n- [[b]]\n- [[c]]\n", pages).endswith("[[c]]\n- [[d]]\n")


def test_a_page_goes_with_those_whose_names_start_alike(repo):
    pages = dict.fromkeys(("ash.md", "clay.md", "source-a.md"), "") | {
        "source-b.md": "[[ash]] [[clay]]"
    }
    index = "## Read\n- [[source-a]]\n{}## Ideas\n- [[ash]]\n- [[clay]]\n"
    assert refreshed(repo, index.format(""), pages) == index.format("- [[source-b]]\n")


def test_a_subfolder_goes_under_its_parent_s_heading(repo):
    index = "## C\n\n- [[glaze]]\n{}\n## Notes\n"
    pages = {"c/glaze.md": "", "c/wet/slip.md": ""}
    assert refreshed(repo, index.format(""), pages) == index.format("\n- [[slip]]\n")


def test_mixed_line_ends_between_new_rows_stay(repo):
    pages = dict.fromkeys(("a/a.md", "a/a2.md", "b/b.md", "b/b2.md"), "")
    repo.commit(WIKI | pages | {"index.md": b"## A\r\n- [[a]]\r\n\n## B\n- [[b]]\r\n\r\n"})
    repo.ok("vault", "refresh", "--apply")
    assert (repo.root / "index.md").read_bytes() == (
        b"## A\r\n- [[a]]\r\n- [[a2]]\r\n\n## B\n- [[b]]\r\n- [[b2]]\r\n\r\n"
    )


def test_a_new_section_comes_after_the_rows_of_the_last(repo):
    pages = dict.fromkeys(("a/new.md", "q/old.md", "q/why.md"), "")
    assert (
        refreshed(repo, "## Q\n- [[old]]\n", pages)
        == "## Q\n- [[old]]\n- [[why]]\n\n## A\n\n- [[new]]\n"
    )


def test_a_thorough_index_leaves_a_large_folder_out_on_purpose(repo):
    listed = {f"c/{n}.md": "" for n in range(5)}
    dumps = {f"papers/{n % 2}/p{n}.md": "" for n in range(21)} | {"_schema/tags.md": ""}
    index = "".join(f"- [[{path}]]\n" for path in listed)
    repo.commit(WIKI | listed | dumps | {"index.md": index, "people/ann.md": ""})
    assert unindexed(repo) == ["people/ann.md"]
    assert "little or none of _schema and 2 other" in repo.ok("vault", "status").out
    assert len(json.loads(repo.ok("graph").out)["orphans"]) == 6


def test_rows_with_no_bullet_stay_in_alphabetical_order(repo):
    pages = dict.fromkeys(("a.md", "b.md", "c.md", "d.md", "e.md"), "")
    index = "[[a]] - A.\n[[c]] - C.\n[[d]] - D.\n[[e]] - E.\n"
    assert refreshed(repo, index, pages) == index.replace("[[c]]", "[[b]]\n[[c]]")


@pytest.mark.parametrize(
    ("row", "new"),
    [("- [[slip]]", "- [[slip.md.md]]"), ("- [slip](slip)", "- [slip.md](slip.md.md)")],
)
def test_a_row_opens_its_own_page_and_not_a_twin(repo, row, new):
    pages = {"slip.md": "", "slip.md.md": ""}
    assert refreshed(repo, f"{row}\n", pages) == f"{row}\n{new}\n"


def test_a_row_that_would_be_no_link_is_not_written(repo):
    index = "## C\n\n- [[glaze]]\n\n```\nnever closed\n"
    repo.commit(WIKI | {"c/glaze.md": "", "people/ann.md": "", "index.md": index})
    result = repo.mnemo("vault", "refresh", "--apply")
    assert result.status == 2
    assert "would not link to people/ann.md" in result.err
    assert repo.read("index.md") == index


def test_a_table_goes_on_below_a_stray_blank_line(repo):
    index = "| Page | Type |\n|-|-|\n| [[a]] | mud |\n\n| [[b]] | mud |\n"
    pages = {"x/a.md": "", "y/b.md": "", "y/c.md": "---\ntype: glass\n---\n"}
    assert refreshed(repo, index, pages) == f"{index}| [[c]] | glass |\n"


def test_a_page_that_a_broken_link_gives_by_its_title_is_not_listed_twice(repo):
    pages = PAGES | {"c/slip.md": "# Clay: in water\n"}
    repo.commit(WIKI | pages | {"index.md": "- [[glaze]]\n- [[Clay: in water]]\n"})
    assert unindexed(repo) == []


def test_a_link_to_a_folder_lists_its_subfolders_too(repo):
    pages = PAGES | {"backlog/tasks/fire.md": "[[glaze]]"}
    repo.commit(WIKI | pages | {"index.md": "- [[glaze]]\n- [Backlog](backlog/)\n"})
    assert unindexed(repo) == ["c/slip.md"]


def test_an_index_by_letters(repo):
    pages = dict.fromkeys(("ash.md", "gas.md", "glaze.md", "kiln.md", "iron.md"), "")
    assert refreshed(repo, "# I\n\n## G\n\n- [[gas]]\n\n## K\n\n- [[kiln]]\n", pages) == (
        "# I\n\n## A\n\n- [[ash]]\n\n## G\n\n- [[gas]]\n- [[glaze]]\n\n"
        "## I\n\n- [[iron]]\n\n## K\n\n- [[kiln]]\n"
    )


@pytest.mark.parametrize(
    ("text", "summary"),
    [
        ("It costs $5-$10, or **~$9**. More.", "It costs $5-$10, or ~$9."),
        ("[← Back](../index.md)\n\n#clay\n\n**Type:** mud\n\nWet clay.", "Wet clay."),
        ("**Summary**: Wet clay.", "Wet clay."),
    ],
)
def test_a_summary_is_the_first_sentence_of_prose(repo, text, summary):
    index = refreshed(repo, "- [[glaze]] - G.\n", PAGES | {"c/slip.md": text})
    assert index.endswith(f"- [[slip]] - {summary}\n")


def test_a_table_with_no_column_of_prose_gets_no_summary(repo):
    table = "| # | Page | Status |\n|-|-|-|\n| 1 | [[glaze]] | done |\n"
    assert refreshed(repo, table) == table + "|  | [[slip]] |  |\n"


@pytest.mark.parametrize(
    "files",
    [
        {"index.md": "- [All](c/)\n"},
        {"index.md": "- [[glaze]]\n- [[slip]]\n- [[a-gas-kiln]]\n", "c/gas-kiln.md": ""},
        {"index.md": "- [[glaze]]\n- [[slip]]\n- [[porcelaine]]\n", "c/porcelain.md": ""},
        {"index.md": "- [[glaze]]\n- [[slip]]\n", "d/slip.md": ""},
        {"index.md": "- `c/glaze.md`\n- `c/slip.md`\n"},
        {"index.md": "```dataview\nLIST\n```\n"},
        {"index.md": "- [[c/index]]\n", "c/index.md": "Auto-generated.\n\n- [[glaze]]\n"},
    ],
)
def test_pages_that_are_listed_some_other_way_are_not_missing(repo, files):
    assert unindexed(repo.commit(WIKI | PAGES | files)) == []


def test_a_page_of_links_beside_the_index_lists_pages_and_gets_no_rows(repo):
    pages = {f"p/{n}.md": "" for n in range(21)}
    registry = "".join(f"- [[{n}]]\n" for n in range(20))
    repo.commit(WIKI | pages | {"index.md": "- [[registry]]\n", "registry.md": registry})
    assert unindexed(repo) == []
    assert len(json.loads(repo.ok("graph").out)["orphans"]) == 21


def test_a_missing_index_is_created(repo):
    repo.commit(WIKI | PAGES).ok("vault", "refresh", "--apply")
    assert repo.read("index.md") == "# Index\n\n## C\n\n- [[glaze]]\n- [[slip]] - Clay in water.\n"


def test_a_folder_s_own_index_gets_its_pages(repo):
    index = "- [[c/index]]\n"
    assert refreshed(repo, index, PAGES | {"c/index.md": "- [[glaze]]\n"}) == index
    assert repo.read("c/index.md") == "- [[glaze]]\n- [[slip]]\n"


def test_what_is_no_page_of_the_wiki_is_not_missing(repo):
    others = ("log.md", "CLAUDE.md", "_raw/a.md", "prompts/ask.md", "c/Archive/old.md")
    files = dict.fromkeys(others, "x") | {"meta/lint-2026-05-04.md": "[[glaze]]"}
    files |= {
        "c/glaze.md": "[[slip]]",
        "c/idea.md": front(status="draft"),
        "index.md": "- [[glaze]]\n",
    }
    assert unindexed(repo.commit(WIKI | PAGES | files)) == ["c/slip.md"]


def test_where_pages_have_no_links_a_new_folder_needs_none(repo):
    files = {"index.md": "- [[glaze]]\n- [[slip]]\n", "people/ann.md": ""}
    assert unindexed(repo.commit(WIKI | PAGES | files)) == ["people/ann.md"]


def test_notes_beside_the_wiki_folder_are_not_missing(repo):
    files = {"index.md": "- [[glaze]]\n", "wiki/glaze.md": "", "GUIDE.md": "See [[glaze]]."}
    assert unindexed(repo.commit(WIKI | files)) == []


def test_dated_pages_are_missing_where_most_are_listed(repo):
    files = {f"{folder}/2026-05-0{day}.md": "" for folder in "sm" for day in (1, 2, 3)}
    index = "- [[s/2026-05-01]]\n- [[s/2026-05-02]]\n- [[m/2026-05-01]]\n"
    assert unindexed(repo.commit(WIKI | files | {"index.md": index})) == ["s/2026-05-03.md"]


@pytest.mark.parametrize("row", ["- [[glaze]] - G.", "- [G](c/glaze.md) - G."])
@pytest.mark.parametrize("name", ["d/slip", "c/C# (old) 50%", "c/a [b]|c"])
def test_odd_names_and_words_stay_text(repo, row, name):
    page = front(title="A ]] | [b](c) <i>", summary="<!-- [[nowhere]] %% x\n# y")
    text = refreshed(repo, f"## C\n{row}\n## D\n", PAGES | {f"{name}.md": page})
    assert len([line for line in text.splitlines() if line.startswith("- ")]) == 3
    assert unindexed(repo) == [] and "nowhere]]" not in text


def test_the_index_keeps_its_bytes_and_a_plan_writes_nothing(repo):
    index = b"\xef\xbb\xbf# Index\r\n\r\n- [[glaze]]  \r\n"
    repo.commit(WIKI | PAGES | {"index.md": index})
    assert "+- [[slip]]" in repo.ok("vault", "refresh").out
    assert (repo.root / "index.md").read_bytes() == index
    repo.ok("vault", "refresh", "--apply")
    assert (repo.root / "index.md").read_bytes() == index + b"- [[slip]]\r\n"
