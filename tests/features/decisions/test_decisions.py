"""Decision records."""

import pytest

from harness import TOML

OLD = "adr/0001-linen.md"


@pytest.mark.parametrize(
    "text",
    [
        "# 1. Linen\n\n## Status\n\nSuperseded by [2. Use wool](0002-wool.md)\n",
        "# Linen\n\n## Status\n\nAccepted\n\nSuperseded by ADR-2\n",
        "# Linen\n\n* Status: superseded by [ADR-0002](0002-wool.md)\n* Date: 2026-01-05\n",
        "**Date**: 2026-01-05  \n**Status**: *Superseded* on 2026-02-01 by ADR 002  \n**By**: 7 of us\n",
        "| Status | Superseded by 2 |\n|---|---|\n",
        "## Status: superceded-by ADR-2\n",
        "---\nstatus: superseded by [0002](0002-wool.md)\n---\n",
        "---\nstatus: superseded\nsuperseded_by: [0002]\n---\n",
        "---\ntitle: Linen: why\nstatus: superseded by ADR-0002\n---\n",
        "Status: ~~Accepted~~ Superseded by #2\n",
        "Status: Superseded → 0002\n",
        "Status: Superseded (0002)\n",
        "Status: Superseded — 0002\n",
        "Status: Superseded, see 0002\n",
        "Status: Superseded by decision 2\n",
        "Status: Superseded by [[0002-wool]]\n",
        "---\nStatus: superseded-by-0002\n---\n",
        "**Date:** 2026-01-05 · **Status:** Superseded by ADR 2\n",
        "**Status:**\n\nSuperseded by ADR 2\n",
        "It gave\nstatus: 404\n\n## Status\n\nSuperseded by ADR 2\n",
        "Status: Superseded\nSuperseded-by: ADR-2\n",
        "Status: Superseded\n\n> **Superseded by** ADR-0002.\n",
    ],
)
def test_superseded(adrs, text):
    adrs.write({OLD: f"{text}\n## Decision\n\nLinen.\n"})
    finding = adrs.check().rejects("citation-superseded src/yarn.py:1").only
    assert (finding["message"], finding["related"][0]["path"]) == (
        "ADR-0001 is superseded by ADR-0002",
        "adr/0002-wool.md",
    )


@pytest.mark.parametrize(
    "status",
    [
        "Accepted; supersedes part of ADR-2",
        "superseded-in-part by ADR-2",
        "Partly superseded by ADR-2",
        "Amended by ADR-2",
        "Superseded, in part, by ADR-2",
        "Accepted\n\nSuperseded by: none",
        "- Accepted\n- Supersedes: —\n- Superseded by: —",
        "Amended\n\nSuperseded by ADR 2 for the warp only.",
    ],
)
def test_still_active(adrs, status):
    adrs.edit(OLD, "Accepted", status).check().is_clean()


@pytest.mark.parametrize("status", ["Retired", "moot (PR #12)"])
def test_removed(adrs, status):
    adrs.edit(OLD, "Accepted", status).check().rejects("citation-superseded src/yarn.py:1")


@pytest.mark.parametrize(
    "status",
    ["Superseded", "Superseded by ADR-9", "Superseded by ADR-1", "Superseded by [x](0009-x.md)"],
)
def test_no_successor(adrs, status):
    report = adrs.write({"src/yarn.py": ""}).edit(OLD, "Accepted", status).check()
    assert [each["rule"] for each in report.all if each["rule"] != "broken-link"] == [
        "supersede-missing-ref"
    ]


@pytest.mark.parametrize("addition", [" Then ADR 2.", "\n# Now ADR-3.", " (now 0003)"])
def test_naming_any_successor_satisfies_the_rule(adrs, addition):
    adrs.edit(OLD, "Accepted", "Superseded by ADR-2").edit(
        "adr/0002-wool.md", "Accepted", "Superseded by ADR-3"
    )
    adrs.write({"adr/ADR-003.md": "Silk.\n", "src/yarn.py": "# ADR-1.\n"})
    assert "in turn by ADR-003" in adrs.check().only["message"]
    adrs.write({"src/yarn.py": f"# ADR-1.{addition}\n"})
    assert "ADR-0001" not in [each["subject"] for each in adrs.check().all]


def test_a_shared_number_is_superseded_only_if_all_are(adrs):
    adrs.commit({"adr/1-other.md": "Status: Accepted\n"})
    assert (
        adrs.edit(OLD, "Accepted", "Superseded by ADR-2").check().is_clean().summary["inherited"]
        == 1
    )


def test_the_new_claimant_is_blamed_even_if_it_sorts_first(adrs):
    adrs.write(
        {
            "adr/0002-alpaca.md": "",
            "adr/0002a-blend.md": "",
            "adr/2026-01-05-notes.md": "",
            "adr/2026-01-06.md": "",
        }
    )
    adrs.check().rejects("duplicate-id adr/0002-alpaca.md")


def test_references_in_docs(adrs):
    text = "ADR-1, ADR 002, `ADR-8`, [ADR-7](https://example.com/7)\nand ADR-0009.\n"
    adrs.write({"README.md": text}).check().rejects("orphan-ref README.md:2")


class TestFreeze:
    @pytest.fixture
    def frozen(self, adrs):
        adrs.edit(TOML, '["adr/"]\n', '["adr/"]\nfreeze = true\n')
        return adrs.commit({"src/yarn.py": "", "adr/0003-draft.md": "Status: Proposed\n\nSilk.\n"})

    def test_the_body_is_frozen(self, frozen):
        assert (
            frozen.edit(OLD, "Linen.", "Flax.")
            .check()
            .rejects(f"frozen-ledger {OLD}")
            .only["subject"]
            == "ADR-0001"
        )
        frozen.ok("amend", "ADR-0001", "--reason", "wording")
        frozen.check().passes()

    def test_unfreezing_in_the_same_change_does_not_help(self, frozen):
        frozen.edit(OLD, "Accepted", "Proposed").edit(OLD, "Linen.", "").edit(TOML, "true", "false")
        frozen.check().rejects("frozen-ledger").warns("policy-weakened")

    def test_status_number_and_drafts_are_free(self, frozen):
        frozen.edit(OLD, "Accepted", "Superseded by ADR-2").edit(
            "adr/0003-draft.md", "Silk", "Hemp"
        )
        frozen.ok("renumber-decision", "adr/0002-wool.md", "4")
        frozen.check().is_clean()

    @pytest.mark.parametrize(
        "text", ["## Status\n\nAccepted\n\nWe use gas.\n", "Status: Accepted\nWe use gas.\n"]
    )
    def test_prose_beside_the_status_is_frozen(self, frozen, text):
        frozen.commit({OLD: text}).edit(OLD, "Accepted", "Superseded by ADR-2").check().is_clean()
        frozen.edit(OLD, "gas", "oil").check().rejects("frozen-ledger")

    def test_taking_the_acceptance_back_is_shown(self, frozen):
        frozen.edit(OLD, "Accepted", "Proposed").check().passes().warns(f"policy-weakened {OLD}")


def test_a_blank_successor_in_front_matter(adrs):
    adrs.write({OLD: "---\nsuperseded_by: N/A\n---\n# 1. Linen\n\nLinen.\n"}).check().is_clean()


def test_a_translation_shares_its_number(adrs):
    adrs.write({"adr/0002-wool.ko.md": "# 2. 양모\n"}).check().is_clean()
    adrs.write({"adr/0002-silk.ko.md": "# 2. 비단\n"}).check().rejects("duplicate-id")


def test_a_wrapped_status_is_not_frozen(adrs):
    adrs.edit(TOML, "[decisions]\n", "[decisions]\nfreeze = true\n")
    adrs.edit(OLD, "Accepted", "Accepted on Monday by the\nGuild.\nIt is final.").commit()
    adrs.edit(OLD, "Accepted on Monday by the\nGuild.", "Amended by ADR 2.").check().is_clean()
    adrs.edit(OLD, "It is final.", "").check().rejects("frozen-ledger")
    adrs.ok("amend", "ADR 1", "--reason", "It was not.")
    adrs.check().passes()


def test_renumbering_lists_the_file_s_name_in_code(adrs):
    adrs.commit({"src/a.py": f"# See {OLD}\n"})
    assert "left: src/a.py:1" in adrs.ok("renumber-decision", OLD, "7").err
