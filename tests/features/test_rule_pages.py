"""Every rule's page is complete, and its examples do what it says."""

import re

import pytest

from mnemo.core.model import catalog


def files_under(page, heading):
    section = re.search(rf"(?ms)^### {heading}\n(.*?)(?=^### (?:A change|Committed)|\Z)", page)[1]
    written = re.findall(r"(?ms)^`([^`\n]+)`\n\n(`{3,})\w*\n(.*?)^\2$", section)
    deleted = re.findall(r"(?m)^`([^`\n]+)` is deleted\.$", section)
    return {path: text for path, _, text in written} | dict.fromkeys(deleted)


def reported(repo, rule, heading):
    page = catalog.rule(rule).page
    repo.commit(files_under(page, "Committed")).write(files_under(page, heading))
    return repo.check()


# No input is known to break the round trip; test_page.py breaks the renderer instead.
WITH_EXAMPLES = [rule for rule in catalog.rule_ids() if rule != "round-trip"]


@pytest.mark.slow
@pytest.mark.parametrize("rule", WITH_EXAMPLES)
def test_failing_example(repo, rule):
    found = {
        (each["rule"], each["severity"]) for each in reported(repo, rule, "A change that fails").all
    }
    assert (rule, catalog.rule(rule).severity) in found


@pytest.mark.slow
@pytest.mark.parametrize("rule", WITH_EXAMPLES)
def test_passing_example(repo, rule):
    reported(repo, rule, "A change that passes").passes()
    assert rule not in {each["rule"] for each in repo.audit().all}


def test_rules_and_explain_cover_every_page(repo):
    listing = repo.ok("rules").out
    for rule in catalog.rule_ids():
        assert f"  {rule} " in listing
        assert "## What to do" in repo.ok("explain", rule).out


def test_explain_suggests_a_spelling(repo):
    assert "`orphan-ref`" in repo.fails(2, "explain", "orphan_refs")


def test_every_rule_has_a_known_family():
    # `mnemo rules` and the manual list the rules by family, so they would leave any other out.
    assert {catalog.rule(rule).family for rule in catalog.rule_ids()} == set(catalog.FAMILIES)
