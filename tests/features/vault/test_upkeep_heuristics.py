"""The word lists and special cases behind compiling and searching a vault."""

import hashlib
import json

import pytest

from mnemo.features.vault.presets.mason import callouts, openings, wiki
from mnemo.features.vault.presets.mason.extraction import Conflict
from mnemo.features.vault.upkeep import prose
from mnemo.features.vault.upkeep.naming import slug
from mnemo.features.vault.upkeep.notefile import NoteFile
from vaults import CHUNK, DAY, concept, config, front, saved


@pytest.mark.parametrize(
    "short", "e.g. U.S. J. vs. cf. approx. incl. Mr. Mrs. Ms. Dr. Prof. St. Fig. No.".split()
)
def test_an_abbreviation_ends_no_sentence(short):
    assert prose.sentences(f"See {short} Ada. More.") == [f"See {short} Ada.", "More."]


def test_only_a_name_opens_a_sentence_in_lower_case():
    assert prose.sentences("Use wood etc. for it.") == ["Use wood etc. for it."]
    assert prose.sentences("Done. node.js runs.") == ["Done.", "node.js runs."]
    assert prose.sentences("Done. pre-commit runs.") == ["Done.", "pre-commit runs."]


@pytest.mark.parametrize(
    "text", ["# a", "- a", "+ a", "* a", "===", "> a", "| a", "```", "~~~", "$$", "[!a]", "[a]: b"]
)
def test_a_line_opens_no_block(text):
    assert prose.escaped_line(text) == f"\\{text}"


def test_a_line_hides_nothing_but_keeps_code_addresses_and_joiners():
    assert prose.escaped_line("a <!-- b %% c") == "a \\<!-- b %\\% c"
    for text in ("`<b> %%`", "<https://example.com>", "a\u200cb\u200dc", "#tag"):
        assert prose.escaped_line(text) == text


def test_signs_in_a_slug():
    names = ["C++", "F#", "a+b", "issue#", "Ada's", "Ada’s"]
    assert list(map(slug, names)) == ["c-plus-plus", "f-sharp", "a-b", "issue", "adas", "adas"]


@pytest.mark.parametrize(
    ("opening", "expected"),
    [
        ("The TTL is 30 minutes.", "TTL is 10 minutes."),
        ("It has 30 keys.", None),
        ("The TTL is in minutes.", None),
        ("The TTL is 10 minutes, not 30.", None),
        *((f"{sign} TTL is 30 minutes.", None) for sign in ">-*|`"),
    ],
)
def test_which_opening_a_claim_replaces(opening, expected):
    note = NoteFile("cache.md", f"# Cache\n\n{opening}\n")
    conflict = Conflict(point="TTL is 30 minutes.", claim="TTL is 10 minutes.")
    openings.renew_opening(note, "", [conflict])
    assert openings.opening_of(note) == (expected or opening)


@pytest.mark.parametrize("ending", ["only mentioned in passing.", "flagged for enrichment."])
def test_a_generated_gap_goes_unless_somebody_added_to_it(ending):
    gap = f"# Gas\n\n> [!gap] Sparse capture: {ending}\n"
    for text, expected in ((gap, "# Gas\n"), (f"{gap}> Ask Ada.\n", f"{gap}> Ask Ada.\n")):
        note = NoteFile("gas.md", text)
        callouts.mark_gap(note, is_new=False)
        assert note.text == expected


def test_a_day_has_a_hash_for_each_way_to_trim_and_join_its_chunks():
    hashes = wiki.day_hashes([b" a ", b" b "])
    joined = [b"a\n\nb", b"a\nb", b" a \n\n b ", b" a \n b ", b" a\n\n b", b" a\n b"]
    assert hashes == [hashlib.sha256(text).hexdigest()[:16] for text in joined]


def test_near_duplicates_ignore_endings_and_order_but_not_numbers(repo):
    pages = {f"concepts/{slug(name)}.md": concept(name) for name in ("Firing log", "Orton cone 6")}
    repo.commit(config("memory-mason") | pages | {CHUNK: "Kilns.\n"})

    def is_flagged(title):
        extraction = saved(repo, {"concepts": [{"title": title, "summary": "New."}]})
        return "may duplicate" in repo.ok("vault", "compile", DAY, "--extract", extraction).out

    assert is_flagged("Logs fired")
    assert not is_flagged("Orton cone 7")


def search(repo, query):
    return json.loads(repo.ok("vault", "read", query, "--limit", "50", "--json").out)


def test_statuses_in_a_search(repo):
    current = "active accepted in_progress blocked growing evergreen".split()
    past = "draft proposed declined rejected withdrawn abandoned canceled cancelled".split()
    past += "superseded replaced deprecated obsolete archived".split()
    fields = {name: {"status": name} for name in (*current, *past, "plain", "in_limbo")}
    fields["proposal"] = {"type": "proposal"}
    fields["patch"] = {"type": "patch-proposal"}
    fields["unfinished"] = {"draft": True}
    fields["due"] = {"revisit_after": "2001-01-01"}
    notes = {f"{name}.md": front(**own, updated=DAY) + "Kiln.\n" for name, own in fields.items()}
    hits = search(repo.commit(config() | notes), "kiln")["hits"]
    by_name = {hit["path"].removesuffix(".md"): hit for hit in hits}
    historical = {name for name, hit in by_name.items() if hit["historical"]}
    assert historical == {*past, "proposal", "patch", "unfinished", "due"}
    for name in current:
        # A longer note scores less, so each is compared with one of as many words.
        rival = "in_limbo" if "_" in name else "plain"
        assert by_name[name]["score"] > by_name[rival]["score"]


def test_stop_words_and_scripts_without_spaces(repo):
    repo.commit(config() | {"a.md": "The kiln.\n", "b.md": "窯の温度です\n"})
    filler = "a an and are did do does for how in is of on or the to was we what why"
    result = search(repo, f"{filler} kiln")
    assert (result["coverage"], result["hits"][0]["terms"]) == ("high", ["kiln"])
    assert [hit["path"] for hit in search(repo, "the")["hits"]] == ["a.md"]
    assert [hit["path"] for hit in search(repo, "温度")["hits"]] == ["b.md"]
