"""References that still lead somewhere after a change, but hardly to what they meant."""

import pytest

from harness import CODE, CONFIG, SPEC, TOML

GUIDE = "docs/guide.md"
WITHOUT_3 = SPEC.partition("## 3.")[0]
SHIFTED = SPEC.replace("## 3. Finishing", "## 3. Mending\n\nDarn each float.\n\n## 4. Finishing")


@pytest.mark.parametrize(
    "section", ["## 3. Finishes\n\nDarn each float.\n", "## 3. Care\n\nWash it once, gently.\n"]
)
def test_a_section_that_keeps_its_title_or_its_text_is_the_same(docs, section):
    docs.write({"SPEC.md": WITHOUT_3 + section}).check().is_clean()


def test_an_anchor_outlives_its_section(docs):
    docs.commit({"docs/a.md": "## Indigo\n\nSimmer the leaves.\n", GUIDE: "[Blue](a.md#indigo)\n"})
    docs.write({"docs/a.md": '## Prices <a id="indigo"></a>\n\nAsk about wool.\n'})
    docs.check().passes().warns(f"stale-section {GUIDE}")


def test_a_sentence_is_reworded_as_its_section_moves(docs):
    docs.write({"SPEC.md": SHIFTED}).edit(GUIDE, "Finish as §3 says", "Finish it just as §3 says")
    assert "now §4" in docs.check().passes().warns(f"stale-section {GUIDE}").text


def test_a_range_loses_a_member(docs):
    docs.commit({GUIDE: "Read §1–§3.\n"})
    docs.write({"SPEC.md": SPEC[: SPEC.index("## 2.")] + SPEC[SPEC.index("## 3.") :]})
    assert "lost §2" in docs.check().passes().warns(f"stale-section {GUIDE}").text


def test_a_doc_s_own_section_goes_and_the_default_doc_has_its_number(docs):
    own = "\n## 2. Mordants\n\nUse alum.\n"
    docs.commit({GUIDE: f"# Dye\n\n## 1. Scouring\n\nThen go on as in §2.\n{own}"})
    docs.edit(GUIDE, own, "").check().passes().warns(f"retargeted-ref {GUIDE}:5")


@pytest.mark.parametrize(("title", "warnings"), [("Invoices", 1), ("Finishing", 0)])
def test_another_doc_becomes_the_default(docs, title, warnings):
    docs.commit({"docs/shop.md": f"# Shop\n\n## 1. Hours\n\n## 2. Keys\n\n## 3. {title}\n"})
    docs.write({"SPEC.md": WITHOUT_3}).edit(TOML, '= "SPEC.md"', '= "docs/shop.md"')
    docs.check().passes().warns(*[f"retargeted-ref {GUIDE}"] * warnings)


@pytest.mark.parametrize(
    ("words", "warnings"),
    [
        ("See SPEC.md section 9.", 1),
        ("See SPEC.md section 3.2.", 0),
        ("This was formerly SPEC.md section 9.", 0),
        ("See LOG.md section 9.", 0),
    ],
)
def test_a_new_citation_invents_a_section(docs, words, warnings):
    docs.append(GUIDE, f"\n{words}\n").check().warns(*[f"stale-section {GUIDE}:7"] * warnings)


@pytest.mark.parametrize(
    "words",
    [
        "The vendor's datasheet (section 3) has the sett.",
        "Read [the rules](https://example.com/rules), whose section 3 is about wool.",
        "It prints Step 3/7 as it goes.",
    ],
)
def test_another_text_s_section(docs, words):
    docs.commit({GUIDE: "", "SPEC.md": SPEC.replace("Wind it evenly.", words)})
    docs.write({"SPEC.md": SHIFTED.replace("Wind it evenly.", words)}).check().is_clean()


def test_a_section_after_a_strange_name_is_never_rewritten(docs):
    words = "It is free under the GPL, section 3."
    docs.commit({GUIDE: "", "SPEC.md": SPEC.replace("Wind it evenly.", words)})
    docs.write({"SPEC.md": SHIFTED.replace("Wind it evenly.", words)}).mnemo("fix", "--apply")
    assert words in docs.read("SPEC.md")


def test_like_lines_are_not_renumbered_twice(docs):
    code = "# See §{}.\nWEFT = 1\n# See §{}.\nWASH = 2\n"
    docs.commit({TOML: CONFIG + CODE, GUIDE: "", "src/a.py": code.format(2, 3)})
    shifted = SPEC.replace("## 3.", "## 4.").replace("## 2.", "## 3.")
    docs.write({"SPEC.md": shifted.replace("## 3. Weft", "## 2. Sley\n\nThread.\n\n## 3. Weft")})
    repaired = code.format(3, 4) + "# See §1.\nWARP = 3\n"
    docs.write({"src/a.py": repaired}).ok("fix", "--apply")
    assert docs.read("src/a.py") == repaired


def test_a_link_s_text_follows_its_heading_s_number(docs):
    docs.commit({GUIDE: "[3. Finishing](../SPEC.md#3-finishing)\n"})
    docs.write({"SPEC.md": SHIFTED}).ok("fix", "--apply")
    assert docs.read(GUIDE) == "[4. Finishing](../SPEC.md#4-finishing)\n"
