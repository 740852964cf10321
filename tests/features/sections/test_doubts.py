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
        ("See SPEC.md section 2.4.", 1),
        ("See SPEC.md section 9.1.", 1),
        ("See SPEC.md section 2b.", 0),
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


def test_a_like_line_is_added_right_below_an_old_one(docs):
    guide = "# Guide\n\n## Washing\n\nSee §3.\n\n{}## Care\n\nBe kind.\n"
    added = guide.format("## Darning\n\nSee §3.\n\n")
    docs.commit({GUIDE: guide.format("")}).write({"SPEC.md": SHIFTED, GUIDE: added})
    docs.check().passes().warns(f"stale-section {GUIDE}:5", f"stale-section {GUIDE}:9")
    docs.mnemo("fix", "--apply")
    assert docs.read(GUIDE) == added
    docs.write({GUIDE: added.replace("§3", "§4", 1)}).check().is_clean()


@pytest.mark.parametrize("words", ["§2", "Section 2"])
@pytest.mark.parametrize(("title", "warnings"), [("Shipping", 1), ("Heddles", 0)])
def test_a_line_is_carried_to_a_doc_with_its_own_numbers(docs, words, title, warnings):
    tip = f"\nIf a thread floats, go through {words} again.\n"
    setup = "# Setup\n\n## 1. Frame\n\n## 2. Heddles\n\n## 3. Tips\n"
    docs.commit({GUIDE: setup + tip, "docs/faq.md": setup.replace("Heddles", title)})
    docs.write({GUIDE: setup}).append("docs/faq.md", tip)
    docs.check().passes().warns(*["stale-section docs/faq.md"] * warnings)


def test_only_a_doc_s_new_name_is_followed(docs):
    setup = "# Setup\n\n## 1. Frame\n\nBolt it together.\n\n## 2. Brake\n\nTighten the band.\n"
    docs.commit({"docs/setup.md": setup, GUIDE: "If it slips, see setup.md section 2.\n"})
    renumbered = setup.replace("## 2. Brake", "## 2. Beam\n\nSeat it.\n\n## 3. Brake")
    docs.write({"docs/setup.md": None, "docs/assembly.md": renumbered})
    docs.edit(GUIDE, "setup.md", "assembly.md").check().passes().warns(f"stale-section {GUIDE}")


@pytest.mark.parametrize(
    ("path", "top", "form"),
    [
        ("a.rst", "Warp\n====\n\n", "#. {title}.\n"),
        ("a.md", "# Warp\n\n| Step | Action |\n|---|---|\n", "| {n} | {title} |\n"),
    ],
)
def test_steps_that_are_counted_in_other_ways(repo, path, top, form):
    def doc(*titles):
        steps = "".join(form.format(n=n, title=title) for n, title in enumerate(titles, start=1))
        return {path: f"{top}{steps}\nIf a thread crosses, repeat step 2.\n"}

    repo.commit({TOML: "[workspace]\n"} | doc("Measure it", "Sley the reed"))
    repo.write(doc("Measure it", "Sley the reed", "Tie on")).check().is_clean()
    repo.write(doc("Measure it", "Wind the beam", "Sley the reed"))
    repo.check().passes().warns(f"stale-section {path}")
