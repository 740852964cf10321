"""The words and spellings that the scanners know, each in a text where it decides the result."""

import re

import pytest

from mnemo.core.model.facts import DocOptions, Heading, LedgerOptions, Status, Syntax
from mnemo.core.model.refs import COMMAND, IN_OTHER_PACKAGE
from mnemo.features.decisions.scanning import with_id_scanners
from mnemo.features.mentions.scanning.blocks import BlockKind, code_blocks
from mnemo.features.mentions.scanning.shell import commands_in
from mnemo.features.mentions.scanning.text import in_prose, is_file_name
from mnemo.features.style.facts import StyleOptions
from mnemo.features.style.remarks import prose_remarks
from mnemo.features.vault.story.attributions import PERSON, Person, attributions
from mnemo.formats import PROSE
from mnemo.formats.markdown.blocks import read_blocks
from mnemo.formats.passage import text_passage
from mnemo.prose import tense
from mnemo.prose.claims import read_claims
from mnemo.prose.dates import DATE, WEEKDAY
from mnemo.prose.document import read_doc, read_frozen_text
from mnemo.prose.references import scan
from mnemo.prose.releases import read_releases
from mnemo.prose.status_words import is_understood, state_of, was_accepted


def cases(text):
    return text.split(", ")


def status(text):
    return Status(*state_of(text))


def decision(text):
    syntax = with_id_scanners(Syntax(decision_prefix="ADR"))
    return read_doc(text.encode(), DocOptions(syntax=syntax, decision=True))


def test_words_of_a_status():
    settled = "accepted, approved, adopted, amended, supersedes, implemented, final, finalized, finalised, done, active, decided, ratified, complete, completed, agreed, current, effective, enacted, enforced, shipped, confirmed, resolved, released, live, stable, locked, settled, partially, partly, in effect, in force, in use"
    for text in cases(settled) + cases("deprecated, obsolete, obsoleted"):
        assert was_accepted(status(text)), text
    pending = "proposed, proposal, draft, open, pending, wip, new, idea, review, under review, in progress, not started, deferred, postponed, on hold, planned, experimental, exploring, exploratory, discussion, discussing, tentative, provisional, rfc, submitted, unconfirmed, todo, tbd, parked, paused, final draft, final review, final comment period, final call, active discussion, active development"
    for text in cases(pending) + cases("rejected, declined, abandoned, cancelled, canceled"):
        assert is_understood(status(text)) and not was_accepted(status(text)), text
    assert not is_understood(status("purple"))


def test_words_that_end_a_record():
    for text in cases("retired, moot, removed, withdrawn, revoked"):
        assert status(text).state == "removed", text
    superseded = "superceded, supeseded, superseeded, replaced, replaced with gas, obsoleted by 7, deprecated in favour of 7, overridden by 7, overruled by 7, succeeded by 7"
    for text in cases(superseded):
        assert status(text).state == "superseded", text
    for lead in cases(
        "now, currently, later, then, since, and, but, fully, entirely, this ADR has been"
    ):
        assert status(f"{lead} superseded").state == "superseded", lead
    for limit in cases("in part, partly, partially, (partial)"):
        assert status(f"superseded {limit}").state == "active", limit


def test_a_successor_of_only_a_part():
    assert status("Accepted, superseded by 7").state == "superseded"
    for rest in cases(
        "'s cache,  for Linux,  on Linux,  where noted,  in tests,  §2,  only,  section 2,  except tests,  clause 2"
    ):
        assert status(f"Accepted, superseded by 7{rest}").state == "active", rest


def test_spellings_of_a_decisions_fields():
    for key in cases("status, Status, STATUS, state"):
        assert decision(f"---\n{key}: retired\n---\n").status.state == "removed", key
    for label in cases("Current status, Decision status, ADR status, Record status, State"):
        assert decision(f"{label}: retired\n").status.state == "removed", label
    for key in cases("superseded_by, superseded-by, supersededBy"):
        assert decision(f"---\n{key}: 7\n---\n").status.successors == ("7",), key
    for blank in cases("none, nothing, n/a, nil, null, no, false, TBA, TBD, not applicable, -"):
        assert decision(f"Superseded by: {blank}\n").status.state == "active", blank


def test_remarks_on_a_status_are_not_frozen():
    def is_frozen(remark):
        text = f"# Gas\n\n## Status\n\nAccepted\n\n{remark} the other.\n".encode()
        (entry,) = read_frozen_text(
            text, DocOptions(ledger=LedgerOptions(is_frozen_whole=True))
        ).entries
        return f"{remark} the other." in entry.items

    assert is_frozen("Prefer")
    for remark in cases(
        "Supersedes, Amends, Accepts, Deprecates, Proposes, Replaces, Retires, Clarifies"
    ):
        assert not is_frozen(remark), remark


def test_sections_of_outside_standards():
    def is_ours(name):
        return bool(scan(text_passage(f"See {name} §3."), Syntax(sections=True), comment=False))

    bodies = "RFC, BCP, STD, ISO, IEC, IEEE, IETF, ITU, ITU-R, ITU-T, ETSI, ANSI, ECMA, Ecma, NIST, FIPS, SP, PEP, JSR, JEP, DIN, EN, BS, JIS, TS, TR, UAX, UTS, UTR, MISRA, MISRA C, PKCS, USB, TLS, HTTP, HTML, XML, Unicode, WCAG, OAuth, Title"
    for body in cases(bodies):
        assert not is_ours(f"{body} 2"), body
    named = "U.S.C., USCA., C.F.R., Stat., GDPR, HIPAA, BGB, CommonMark, GFM, POSIX.1-2017, ECMAScript, JLS, JVMS, W3C, WHATWG, C89, C++98, C99, C++03, C11, C++14, C17, C++20, C23, C++26, X.509, ARINC 429"
    for name in cases(named):
        assert not is_ours(name), name
    for name in cases(
        "AES-256, RSA-512, SHA-256, HMAC-256, HTTP 404, TODO 123, FIXME 123, BUG-123, PR 123, Kiln 2"
    ):
        assert is_ours(name), name


def test_dates():
    months = "Jan, January, Feb, February, Mar, March, Apr, April, May, Jun, June, Jul, July, Aug, August, Sep, Sept., September, Oct, October, Nov, November, Dec, December"
    others = "2024-03-01, 2024/3/1, 2024.3.1, 01.03.2024, 3/1/24, 2nd of March 2024, 3rd Mar 2024, 4th Mar 2024, 2024-Mar-01, 20240301, 2024年3月1日, 2024년 3월 1일"
    for text in [f"{month} 1st, 2024" for month in cases(months)] + cases(others):
        assert re.fullmatch(DATE, text), text
    for day in cases(
        "Monday, Tue, Tuesday, Wed, Wednesday, Thu, Thursday, Fri, Sat, Saturday, Sun."
    ):
        assert re.fullmatch(WEEKDAY, f"{day} "), day


def releases(text):
    return list(read_releases(read_blocks(text.encode())))


def test_headings_with_a_version_that_are_no_release():
    assert releases("## Kiln 2.0\n")
    topics = "Migrating, Upgrading, Updated, Bump, Drop, Support, Requires, Removed, Deprecated, Porting, Compatibility, Breaking, Unreleased, Upcoming, Next, Planned, Roadmap, In development, In progress, Changes from, Up to, Use with, Before, After, Since, Older than, Step, Phase, Section"
    for topic in cases(topics):
        assert not releases(f"## {topic} 2.0\n"), topic
    assert not releases("## Kiln 2.0 explained\n")
    for word in cases("release, released, on Friday, is out, final, stable, LTS, beta, alpha, RC"):
        assert releases(f"## Kiln 2.0 {word}\n"), word


def test_categories_on_the_level_of_their_release():
    for title in cases(
        "Bug Fixes, Features, Performance Improvements, Reverts, ⚠ BREAKING CHANGES"
    ):
        assert releases(f"### 1.0.1\n\n### {title}\n")[0].blocks == [0, 1], title
    assert releases("### 1.0.1\n\n### Licence\n")[0].blocks == [0]


def test_headings_of_what_is_unreleased():
    def is_missed(title):
        options = DocOptions(ledger=LedgerOptions(releases=True))
        return bool(read_doc(f"# Notes\n\n## {title}\n\n- Gas.\n".encode(), options).unprotected)

    assert is_missed("Spring")
    for title in cases(
        "Unreleased, Upcoming, Next, In development, In progress, main, master, HEAD"
    ):
        assert not is_missed(title), title


def names_run(line):
    return [ref.text for ref in commands_in(line, 0) if ref.kind == COMMAND]


def test_commands_that_run_a_script():
    lines = "npm run lint, npm run-script lint, pnpm lint, yarn lint, bun lint, uv run lint, poetry run lint, pdm run lint, hatch run lint, pipenv run lint, sudo make lint, time make lint, $ CI=1 make lint, just lint src, make -f other.mk lint, just --justfile other lint"
    for line in cases(lines):
        assert names_run(line) == ["lint"], line
    for script in cases("test, start, stop, restart"):
        assert names_run(f"npm {script}") == [script]
    built_in = "add, audit, ci, create, dlx, exec, i, info, init, install, link, list, outdated, pack, publish, remove, update, upgrade, version, why, x"
    for line in [f"pnpm {name}" for name in cases(built_in)] + cases(
        "npm lint, bun test, bun build"
    ):
        assert names_run(line) == [], line


def test_commands_that_run_in_another_package():
    options = "--filter web, -F web, -C web, --dir web, --cwd web, --prefix web, --workspace web, workspace web, -w web, --directory=web, --workspaces, --recursive, -r"
    for option in cases(options):
        ref = next(commands_in(f"npm {option} run lint", 0))
        assert (ref.text, ref.surrounding) == ("lint", IN_OTHER_PACKAGE), option


def test_languages_of_shell_blocks():
    def kind(language):
        ((block_kind, *_),) = code_blocks(f"```{language}\nls\n```\n".encode(), PROSE)
        return block_kind

    for language in cases(
        ", sh, bash, zsh, fish, shell-session, console, terminal, powershell, text, txt"
    ):
        assert kind(language) is BlockKind.SHELL, language
    assert kind("python") is BlockKind.OTHER_CODE


def test_names_and_urls_of_files():
    for suffix in cases(
        "txt, lock, cfg, ini, env, csv, xml, png, svg, jpg, gif, pdf, vue, svelte, astro, proto, mdc"
    ):
        assert is_file_name(f"kiln.{suffix}"), suffix
    assert not is_file_name("kiln.fire")
    for view in cases("blob, tree, raw, edit, -/blob, src/branch"):
        (ref,) = in_prose(f"https://forge.example/ann/kiln/{view}/main/a.py".encode(), 0)
        assert (ref.text, ref.project_and_branch) == ("a.py", "ann/kiln main"), view


def sentence_with(words):
    """Return a sentence that ends with a mention, and the mention's span."""
    text = f"Kiln {words} a.py".encode()
    return text, len(text) - len("a.py"), len(text)


def test_words_about_the_past():
    phrases = "former, formerly, previously, originally, historically, no longer, anymore, used to be, used to live, used to have, used to exist, used to sit, used to hold, used to do, now gone, was called, were named, been in, was at, ported from, lifted out of, migrated here from, absorbed from, adapted verbatim from, the old, supersedes, successor of, is gone, (removed), must be deleted"
    for phrase in cases(phrases):
        assert tense.speaks_of_the_past(*sentence_with(phrase)), phrase
    for verb in cases(
        "moved, removed, deleted, renamed, replaced, retired, dropped, split, merged, extracted, folded"
    ):
        assert tense.speaks_of_the_past(*sentence_with(f"was {verb}")), verb
    assert not tense.speaks_of_the_past(*sentence_with("is used to hold"))


def test_words_about_what_need_not_exist():
    phrases = "example, such as, like, creates, add, added, new, writes, generates, saves, if, outputs, no, not, never, don't, will, optionally, planned, mkdir, touch, ensure, >, ||"
    for phrase in cases(phrases):
        assert tense.need_not_exist(*sentence_with(phrase)), phrase
    assert not tense.need_not_exist(*sentence_with("reads"))


def test_docs_and_sections_about_the_past():
    states = "complete, done, landed, merged, closed, superseded, archived, historical, obsolete, abandoned, rejected, deprecated"
    for state in cases(states):
        assert tense.is_dated_or_marked_done(f"Status: {state}".encode()), state
    for label in cases("Date:, Published:, **Created**:"):
        assert tense.is_dated_or_marked_done(f"{label} 2024-03-01".encode()), label
    assert not tense.is_dated_or_marked_done(b"Status: draft")
    titles = "Changelog, History, Release notes, Migrating from 1.0, Migration guide, Upgrading, What's new, What changed, 2024-03-01, Removed, Migration, Completed, Done"
    for title in cases(titles):
        assert list(tense.past_sections([Heading(2, title, 0, 1)], 9)), title
    assert not list(tense.past_sections([Heading(2, "Done right", 0, 1)], 9))


def claims(text):
    return [(claim.terms, claim.negated) for claim in read_claims(text.encode(), False).claims]


def test_words_of_a_claim():
    ((terms, _),) = claims("Kilns burn gas.")
    fillers = "a, an, the, is, are, was, were, be, been, do, does, did, will, would, should, must, can, always, longer, anymore, any, now, currently"
    for word in cases(fillers):
        assert claims(f"Kilns {word} burn gas.") == [(terms, False)], word
    for word in cases("not, never, no, cannot, won't, can't, don’t"):
        assert claims(f"Kilns {word} burn gas.") == [(terms, True)], word
    unsure = "it, this, that, these, those, they, he, she, there, if, when, unless, whether, but, yet, only, previously"
    for word in cases(unsure):
        assert claims(f"Kilns {word} burn gas.") == [], word
    assert claims("Kilns have doors.") == claims("Kiln has doors.") == claims("Kilns had doors.")


def eye_colours(sentence):
    text = sentence.replace("Ione", PERSON * 4)
    people = {text.index(PERSON): Person("Ione.md", "her")}
    return [found.words.strip() for found in attributions(text, "eye_color", people, None)]


def test_words_that_give_a_trait():
    for verb in cases(
        "were, was, are, is, remained, stayed, shone, glittered, gleamed, flashed, sparkled, had always been"
    ):
        assert eye_colours(f"Ione's eyes {verb} blue.") == ["blue"], verb
    actions = "narrowed, closed, opened, shut, rolled, raised, lifted, lowered, blinked, tossed, shook, brushed, combed, fixed, turned, wiped, rubbed, widened, braided, tied, dropped, shaded, averted, pinned, tucked, twisted, smoothed, squinted, kept, cast, threw back, put aside, put up, ran with, ran and, ran as, ran while"
    for action in cases(actions):
        assert eye_colours(f"Ione {action} her blue eyes.") == ["blue"], action
    assert eye_colours("Ione met her blue eyes.") == []
    openers = "and, but, when, then, as, while, after, before, so, yet, now, said, asked, cried, answered, whispered, replied, sighed, exclaimed"
    for word in cases(openers):
        assert eye_colours(f"Rain fell {word} Ione closed her blue eyes.") == ["blue"], word
    assert eye_colours("Rain fell on Ione and her blue eyes.") == []


def test_words_that_put_a_trait_in_doubt():
    assert eye_colours("Today Ione had blue eyes.") == ["blue"]
    doubts = "If, Wishing, Imagine, Dreamt, Pretend, Suppose, Fancy, Disguised, Dyed, In a wig, With contact lenses, As though, Whether, Used to, Once had, Mistakenly, Wrongly, Lied, Not, Never, No, Nor, Neither, Would, Might, Without, Instead, Hadn't"
    for words in cases(doubts):
        assert eye_colours(f"{words} Ione had blue eyes.") == [], words
    for noun in cases("ribbon, band, clip, pin, brush, dye, net, tie, patch, shadow, bow, comb"):
        assert eye_colours(f"Ione had blue eye {noun}s.") == [], noun
    assert eye_colours("Ione saw rain and closed her blue eyes.") == ["blue"]
    others = "him, me, us, them, I, you, we, they, mother, grandfather, sister, brother, daughter, son, wife, husband, aunt, uncle, cousin, friend, stranger, woman, men, girl, boy, child, baby, lady, others, king, queen, captain, guard, doctor, maid, cat, dog, horse, someone, somebody"
    for word in cases(others):
        assert eye_colours(f"Ione saw {word} and closed her blue eyes.") == [], word


def test_function_words_describe_nothing():
    words = "a, an, the, this, that, these, those, her, his, their, my, your, its, our, he, she, they, we, it, i, you, him, them, me, or, but, as, than, like, of, in, on, at, to, by, for, from, with, into, onto, upon, over, under, through, behind, against, about, toward, towards, off, up, down, out, when, while, where, which, who, was, were, is, are, be, been, had, has, have, two"
    for word in cases(words):
        assert eye_colours(f"Ione's eyes were {word}.") == [], word


@pytest.mark.parametrize(
    ("text", "rules"),
    [
        ("First, mix. Secondly, pour. Finally, fire.", ["prefer-bullets"]),
        ("Mix third, pour. Fourth, fire. Or first, dry.", ["prefer-bullets"]),
        ("Do ① mix. Do ② pour. Do (iv) fire.", ["prefer-bullets"]),
        ("첫째 mix. 둘째 pour. 셋째 fire.", ["prefer-bullets"]),
        ("Mix the clay. Fire the pot.", []),
        ("Mix the clay e.g. in the pot.", ["sentence-length"]),
        ("Mix the clay i.e. in the pot.", ["sentence-length"]),
        ("Mix the clay vs. fire the pot.", ["sentence-length"]),
        ("Mix the clay cf. fire the pot.", ["sentence-length"]),
    ],
)
def test_enumerations_and_abbreviations(text, rules):
    options = StyleOptions("en", paragraph=100, sentence=20, section=100, glossary=())
    remarks = prose_remarks(text_passage(text), options, paragraph=True)
    assert [remark.rule for remark in remarks] == rules
