"""What `vault compile DAY` shows before anything is extracted."""

import json

import pytest

from vaults import CHUNK, DAY, concept, config, opaque, saved

SECOND, THIRD = (f"_raw/{DAY}/00{number}.md" for number in (2, 3))
STATE = "_meta/state.json"


def file_concept(repo, **fields):
    extraction = {"concepts": [{"title": "Gas", "summary": "It heats.", **fields}]}
    repo.ok("vault", "compile", DAY, "--extract", saved(repo, extraction), "--apply")


def briefed(repo, *options):
    command = "vault", "compile", DAY, *options
    return repo.ok(*command).out, json.loads(repo.ok(*command, "--json").out)


@pytest.fixture
def compiled(repo):
    repo.commit(config("memory-mason") | {CHUNK: "Gas is hot.\n", SECOND: "Café.\n"})
    file_concept(repo, key_points=["Fire to **cone 6**."])
    return repo


def test_a_day_that_was_never_compiled_is_all_new(repo):
    text, data = briefed(repo.commit(config("memory-mason") | {CHUNK: "Gas."}))
    assert f"--- {CHUNK}\nGas." in text and (data["new_chunks"], data["new_text"]) == (
        [CHUNK],
        None,
    )


def test_new_and_grown_chunks_are_marked(compiled):
    text, data = briefed(compiled.write({SECOND: "Café.\r\n\r\nMore.\r\n", THIRD: "Wood."}))
    assert f"{CHUNK} (already compiled)\nGas is hot." in text
    assert f"Café.\n\n--- {SECOND} (new from here)\nMore." in text and f"{THIRD} (new)\n" in text
    assert (data["new_chunks"], data["new_text"]) == ([SECOND, THIRD], "More.\n\nWood.")


def test_an_edited_chunk_is_to_be_read_again(compiled):
    text, data = briefed(compiled.write({CHUNK: "Gas is not hot.\n"}))
    assert f"{CHUNK} (may have changed)" in text and data["new_text"] == "Gas is not hot."


def test_a_state_without_stamps_hides_nothing_new(compiled):
    state = json.loads(compiled.read(STATE))
    del state["ingested"][DAY]["chunk_stamps"]
    compiled.write({STATE: json.dumps(state), THIRD: "Wood."})
    assert briefed(compiled)[1]["new_chunks"] == [THIRD]
    assert briefed(compiled.append(SECOND, "More."))[1]["new_chunks"] == [CHUNK, SECOND, THIRD]


def test_a_point_is_shown_as_a_contradiction_can_quote_it(compiled):
    text, data = briefed(compiled.write({THIRD: "Cone 10."}))
    [point] = data["concepts"][0]["key_points"]
    assert f"It heats.\n  - {point}\n" in text
    file_concept(compiled, contradictions=[{"point": point, "claim": "Fire to cone 10."}])
    assert "[!contradiction]" in compiled.read("concepts/gas.md")


def test_a_secret_in_a_point_is_masked(compiled):
    secret = opaque(36)
    compiled.edit("concepts/gas.md", "cone 6", f"ghp_{secret}")
    assert secret not in json.dumps(briefed(compiled, "--force"))


def test_a_large_wiki_gives_the_points_nearest_to_the_day(repo):
    points = "\n## Key Points\n\n" + "".join(f"- {n} {'The kiln is hot. ' * 10}\n" for n in "abc")
    pages = {f"concepts/c{n}.md": concept(f"C{n}", points) for n in range(60)}
    pages["concepts/y.md"] = concept("Yard", points + "- Its damper sticks.\n")
    pages["concepts/z.md"] = concept("Zinc", points, aliases=["The kiln"])
    repo.commit(config("memory-mason") | pages | {CHUNK: "The kiln has a damper."})
    text, data = briefed(repo)
    shown = {known["title"] for known in data["concepts"] if known["key_points"]}
    assert len(data["concepts"]) == 62 and len(shown) < 45 and shown >= {"Yard", "Zinc"}
    assert [known["title"] for known in data["concepts"][:2]] == ["Zinc", "Yard"]
    assert text.count("] About ") == len(shown)
    assert f"Left out the key points of the {62 - len(shown)} concepts" in text
    assert all(known["key_points"] for known in briefed(repo, "--all-points")[1]["concepts"])


@pytest.mark.parametrize("written", ["Hot. " * 120 + "Very.", f"Use ghp_{opaque(36)} to log in."])
def test_any_point_that_is_shown_can_be_quoted(compiled, written):
    page, claim = "concepts/gas.md", "Cold. " * 120 + "Truly."
    compiled.edit(page, "- Fire to", f"- {written}\n- Fire to").commit()
    shown = briefed(compiled.write({THIRD: "Gas."}))[1]["concepts"][0]["key_points"][0]
    file_concept(compiled, contradictions=[{"point": shown, "claim": claim}])
    assert f"- {claim}" in compiled.read(page) and f"says “{shown}”" in compiled.read(page)

    # Only a later day outranks the hand edit.
    gas = {"title": "Gas", "contradictions": [{"point": shown, "claim": claim, "supersedes": True}]}
    given = saved(compiled.write({"_raw/2999-01-01/001.md": "Gas."}), {"concepts": [gas]})
    compiled.ok("vault", "compile", "2999-01-01", "--extract", given, "--apply")
    assert "Superseded" in compiled.read(page) and "[!contradiction]" not in compiled.read(page)


@pytest.mark.parametrize("point", ["Zebras", "", "***"])
def test_a_quotation_that_fits_no_point_gets_a_hint(compiled, point):
    gas = {"title": "Gas", "contradictions": [{"point": point, "claim": "No."}]}
    given = saved(compiled.write({THIRD: "Gas."}), {"concepts": [gas]})
    assert "--all-points" in compiled.fails(2, "vault", "compile", DAY, "--extract", given)
