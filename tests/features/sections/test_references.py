"""Sections and `§` references."""

import unicodedata

import pytest

from harness import CODE, CONFIG, GUIDE, SPEC, STORE, TOML, store


def subjects(docs, text, path="docs/guide.md"):
    found = docs.append(path, f"\n{text}\n").audit().all
    return [each["subject"] for each in found if each["rule"] != "policy-weakened"]


@pytest.mark.parametrize(
    ("text", "missing"),
    [
        ("See §42.", ["§42"]),
        ("See § 42, or **§43**.", ["§42", "§43"]),
        ("See &sect;42.", ["§42"]),
        ("§2.1, §2/2.1, §loom/2 and §2.9.", ["§loom/2", "§2.9"]),
        ("§§2, 40 and 41", ["§40", "§41"]),
        ("§2-40, §41–§3, §1–42", ["§40", "§41", "§42"]),
        ("§2.1/2.7 and §1/2 and §1/9", ["§2.7", "§1/9"]),
        ("§no-such and §guide/start", ["§no-such"]),
        ("§2.M, §2.1-style, §3a, §40.x", ["§40.x"]),
        ("§3을 보라, §40을", ["§40"]),
        ("| a |\n|---|\n| §40 |", ["§40"]),
        ("> - §40", ["§40"]),
        ("<p>See §40, not <code>§41</code></p>", ["§40"]),
        ("## About §40", ["§40"]),
        ("The RFC §40 has no number.", ["§40"]),
        ("`LOG.md` §1, §2/§3 and §2.1. Then §1.", ["§1", "§2", "§3", "§2.1"]),
        ("[the log](../LOG.md) §1 and [§2](../LOG.md)", ["§1", "§2"]),
        ("LOG §1, and §2 of LOG.md", ["§1", "§2"]),
    ],
)
def test_orphans(docs, text, missing):
    assert subjects(docs, text) == missing


@pytest.mark.parametrize(
    "text",
    [
        "```\n§42\n```",
        "- a\n\n  ~~~\n  §42\n  ~~~",
        "    §42",
        "`§42` and $§42$ and <kbd>§42</kbd>",
        "<!--\n§42\n-->",
        "<pre>\n§42\n</pre>",
        "§N, §X.y, §word, § alone and §Title-case",
        "RFC 793 §3.9 and §42; ISO/IEC 9899:2011, §6.5; RFC793 (§42)",
        "17 U.S.C. §107 and §42 of RFC 9110",
        "[the spec](https://example.com) §42, [§43](https://example.com)",
        "`ELSEWHERE.md` §42",
        "ADR 7 §42",
        "Per [RFC793] §42. RFC 9110 (HTTP Semantics) §43",
        "SPEC §3, `SPEC.md` §2.1, [it](../SPEC.md#2-weft) §1",
        "## §42 A heading's own number",
        "**42.1 Scope.** Text.\n\nSee §42.1.",
        "<!-- mnemo: ignore orphan-ref -->\n§42",
        "§42 <!-- mnemo: ignore broken-link, orphan-ref -->",
    ],
)
def test_not_orphans(docs, text):
    assert subjects(docs, text) == []


def test_a_committed_entry_describes_the_past(docs):
    docs.commit({"docs/new.md": "## Changelog\n\n- Round 9: dropped §42\n"}).audit().is_clean()


def test_front_matter_is_not_prose_but_a_ruled_opening_is(docs):
    docs.write({"docs/a.md": "---\ntitle: §42\n---\n", "docs/b.md": "---\nSee §42 here.\n\n---\n"})
    docs.audit().rejects("orphan-ref docs/b.md:2")


def test_external_prefixes(docs):
    docs.commit({TOML: CONFIG + '[schema]\nexternal_prefixes = ["SCXML"]\n'})
    assert subjects(docs, "SCXML §40, SCXML 1.0 §41 and XSCXML §42") == ["§42"]


def test_a_doc_named_earlier_counts_until_the_sentence_ends(docs):
    docs.write({"docs/dyes.md": "## 40. Madder\n\n## 41. Woad\n"})
    assert subjects(docs, "`dyes.md` §40 comes before §41. So does §41.") == ["§41"]


def test_a_tail_is_sought_in_any_doc(docs):
    docs.write({"docs/dyes.md": "## 40. Dyes\n\n### 40.A Madder\n"})
    assert subjects(docs, "§40.A and §40.A-red, but §40") == ["§40"]


def test_position_counts_characters(docs):
    finding = docs.append("docs/guide.md", "\n> Été 🧶 *§42*\n").audit().only
    assert (finding["line"], finding["column"]) == (7, 10)


def test_removal_is_blamed_on_the_citer_and_shows_where_it_was(docs):
    finding = docs.edit("SPEC.md", "## 3. Finishing\n\nWash it once.\n", "").check().only
    assert (finding["rule"], finding["path"]) == ("orphan-ref", "docs/guide.md")
    assert [(r["path"], r["line"], r["before"]) for r in finding["related"]] == [
        ("SPEC.md", 15, True)
    ]


def test_a_waiver_covers_two_lines_and_is_counted(docs):
    report = docs.append("docs/guide.md", "\n<!-- mnemo: ignore orphan-ref -->\n§40\n§41\n").check()
    assert report.rejects("orphan-ref docs/guide.md:9").summary["waived"] == 1


def test_a_waiver_shown_as_code_waives_nothing(docs):
    assert subjects(docs, "`<!-- mnemo: ignore orphan-ref -->` §40") == ["§40"]


def test_ids_match_across_normal_forms(docs):
    docs.write({STORE: store({"café-au-lait": {}})})
    assert subjects(docs, unicodedata.normalize("NFD", "§café-au-lait")) == []


@pytest.mark.parametrize(
    ("text", "line"),
    [("## 2. Again", 19), ("## §3 Again", 19), ("### 3.1 A\n\n### 3.1 B", 21), ("## 3 Again", 19)],
)
def test_duplicate_section(docs, text, line):
    docs.append("SPEC.md", f"\n{text}\n").check().rejects(f"duplicate-id SPEC.md:{line}")


def test_the_inserted_duplicate_is_blamed(docs):
    docs.edit("SPEC.md", "## 1. Warp", "## 3. Early\n\n## 1. Warp").check().rejects(
        "duplicate-id SPEC.md:3"
    )


@pytest.mark.parametrize(
    "text",
    [
        "## Linux\n\n### 1. Install\n\n## Mac\n\n### 1. Install",
        "## Example\n\n### 1. Run\n\n## Example\n\n### 1. Run",
        "# Part two\n\n## 1. Again",
        "**3.1 One.**\n\n**3.1 Two.**",
        "## Tips\n\n### 7 ways to wind\n\n### 7 ways to beat",
    ],
)
def test_not_a_duplicate(docs, text):
    docs.append("SPEC.md", f"\n{text}\n").check().is_clean()


def test_store_references(docs):
    sections = {
        "a/b": {"impact_scope": ["a", "§2/2.1", "guide/start", "gone"]},
        "c": {"former_ids": ["old"]},
    }
    heading = "generatedmd--atomic-store-derived-view/changelog-atomic-ledger"
    entries = {"Round 7": {"impact_refs": ["old", heading, f"{heading}/round-7--x", "lost"]}}
    report = docs.write({STORE: store(sections, entries)}).check()
    lines = docs.read(STORE).splitlines()
    assert [lines[each["line"] - 1].strip() for each in report.all] == ['"gone"', '"lost"']


@pytest.mark.parametrize("successor", [{}, {"superseded_by": "gone"}, {"superseded_by": "old"}])
def test_superseded_store_section_needs_a_successor(docs, successor):
    docs.write({STORE: store({"old": {"decision_status": "superseded", **successor}})})
    docs.check().rejects(f"supersede-missing-ref {STORE}:4")


def test_superseded_markdown_section_needs_a_successor(docs):
    docs.append("SPEC.md", "\n**Status**: superseded\n").check().rejects(
        "supersede-missing-ref SPEC.md:19"
    )
    docs.edit("SPEC.md", "superseded", "superseded by §2").check().is_clean()


class TestRetargeting:
    INSERT = "## 3. Finishing", "## 3. Mending\n\nDarn it.\n\n## 4. Finishing"

    def test_docs_and_comments(self, docs):
        docs.commit({TOML: CONFIG + CODE, "src/a.py": "# See §3.\n"}).edit("SPEC.md", *self.INSERT)
        docs.check().rejects("retargeted-ref docs/guide.md:5", "retargeted-ref src/a.py:1")

    def test_the_body_identifies_a_retitled_section(self, docs):
        docs.edit("SPEC.md", "## 3. Finishing", "## 3. Mending\n\nDarn.\n\n## 4. Washing")
        docs.check().rejects("retargeted-ref docs/guide.md:5")

    def test_rewrapping_is_no_edit(self, docs):
        docs.edit("SPEC.md", *self.INSERT).edit(
            "docs/guide.md", "Finish as §3", "Knot. Finish\nas §3"
        )
        docs.check().rejects("retargeted-ref docs/guide.md:6")

    @pytest.mark.parametrize("text", ["Finish as §4", "Mend as §3"])
    def test_an_edited_reference_is_meant(self, docs, text):
        docs.edit("SPEC.md", *self.INSERT).edit(
            "docs/guide.md", "Finish as §3", text
        ).check().is_clean()

    def test_a_shifted_run_that_was_updated(self, docs):
        docs.commit({"docs/guide.md": GUIDE.replace("§3", "§2 and §3")})
        shifted = SPEC.replace("## 3.", "## 4.").replace("## 2.", "## 3.")
        docs.write(
            {"SPEC.md": shifted.replace("## 3. Weft", "## 2. Sley\n\nThread.\n\n## 3. Weft")}
        )
        docs.edit("docs/guide.md", "§2 and §3", "§3 and §4").check().is_clean()

    @pytest.mark.parametrize(
        ("old", "new", "status"), [("says", "said", 1), ("Finish", "Mend", 0), ("X", "LIMIT", 1)]
    )
    def test_only_a_rewording_is_an_edit(self, docs, old, new, status):
        line = "X = 1  # Finish as §3 says.\n"
        docs.commit({TOML: CONFIG + CODE, "docs/guide.md": "", "src/a.py": line})
        assert (
            docs.edit("SPEC.md", *self.INSERT).edit("src/a.py", old, new).check().status == status
        )

    def test_a_replaced_section_is_not_retargeted(self, docs):
        docs.edit("SPEC.md", "Finishing\n\nWash it once", "Mending\n\nDarn it")
        docs.check().passes().warns("stale-section docs/guide.md:5")

    def test_a_loose_match_is_not_retargeted(self, docs):
        docs.commit({"docs/guide.md": "§3.b\n"}).edit("SPEC.md", *self.INSERT).check().is_clean()


@pytest.mark.parametrize("words", ["AES-256 (§42)", "SHA256 §42", "HTTP 429 §42"])
def test_not_every_numbered_name_is_a_standard(docs, words):
    docs.write({"docs/a.md": words}).check().rejects("orphan-ref")


def test_a_quoted_heading_claims_no_number(docs):
    docs.append("SPEC.md", "\n> ## 3. Quoted\n").check().is_clean()


def test_a_successor_in_its_own_paragraph(docs):
    docs.append("SPEC.md", "\nStatus: Superseded\n\nSuperseded by §2.\n").check().is_clean()
