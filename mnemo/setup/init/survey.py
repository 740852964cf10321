"""Finding out which conventions a repository already follows."""

import os
import re
from collections import Counter, defaultdict
from typing import NamedTuple

from mnemo.core.config.patterns import Patterns
from mnemo.core.config.rust_mnemosyne import DEFAULT_STORE
from mnemo.core.index.workspace import Workspace
from mnemo.core.model import paths
from mnemo.core.model.facts import DocOptions, LedgerOptions
from mnemo.features.citations.source_patterns import source_paths
from mnemo.features.decisions.finding_series import find_series
from mnemo.features.decisions.naming import DECISION_FOLDER, is_date
from mnemo.features.decisions.scope import number_in_name
from mnemo.features.decisions.settings import SeriesRow
from mnemo.features.links.settings import SiteRow
from mnemo.features.links.sites.inferring import hyphenated_folders, infer_sites
from mnemo.formats import MARKDOWN, UNREAD_FORMATS, doc_format
from mnemo.formats.markdown.blocks import HEADING, read_blocks
from mnemo.formats.source.languages import is_code
from mnemo.prose.document import blocks_of
from mnemo.prose.ledger import is_changelog_title, read_ledger
from mnemo.prose.references import decision_id
from mnemo.prose.releases import read_releases
from mnemo.setup.init.foreign import SAMPLE_FOLDER, foreign_patterns

_RELEASE_FILE = re.compile(
    r"(?i)(?:change[-_]?log|changes|history|news|release[-_]?notes|releases)"
    r"(?:[-_]v?[0-9][0-9x.]*)?(?:\.(?:mdx?|markdown|mdown|mkd|rst|txt))?"
)
_CITING_COMMENT = rb"(?m)(?://|#|--|;|%|/\*|\(\*|^\s*[*!'])[^\n]{0,200}\bADR[-_ ]?[0-9]"
_NO_SOURCE = r"txt|log|csv|tsv|patch|diff|snap|lock|svg|json\w?|map|golden|out|html?"
# Their sections are numbered, but a bare § never means them.
_BOILERPLATE = re.compile(r"(?i)conduct|licen[sc]e|contributing|security|governance|terms|privacy")
_LOG_TITLES = ("Changelog", "Change log", "Change history", "Revision history", "Decision log")


class Survey(NamedTuple):
    """Paths are relative to the workspace."""

    exclude: list[str]
    docs: list[str]
    # The docs with numbered sections, likeliest default first.
    specs: list[str]
    titles: list[str]
    prefix: str
    releases: list[str]
    decisions: list[str]
    # Decision folders that number their records apart from the chosen ones.
    other_decisions: list[str]
    sources: list[str]
    digests: list[str]
    slugs: str
    # Where they apply, if not everywhere.
    slug_paths: list[str]
    # Those that no settings file gives away.
    sites: list[SiteRow]
    # The store has sections, and none of them lists an implementation.
    unbound: bool
    series: list[SeriesRow]


def survey(workspace: Workspace, root: str) -> Survey:
    everything = sorted(
        paths.relative(p, root)
        for p in workspace.snapshot.walk(root)
        if workspace.snapshot.is_file(p)
    )
    exclude = foreign_patterns(workspace, root, everything)
    excluded = Patterns(exclude)
    files = [path for path in everything if not excluded.matches(path)]
    texts = {path: workspace.text(paths.child(root, path)) for path in files if doc_format(path)}
    decisions, others = _decision_folders(texts)
    named = (path for path in files if _RELEASE_FILE.fullmatch(paths.name(path)))
    releases = [p for p in named if _is_release_notes(p, workspace.text(paths.child(root, p)))]
    titles, prefix = _ledger_style({p: t for p, t in texts.items() if p not in releases})
    sources = (workspace.text(paths.child(root, path)) for path in files if is_code(path))
    on_gitlab = ".gitlab-ci.yml" in files and not any(path.startswith(".github/") for path in files)
    doc_paths = [paths.child(root, path) for path in texts]
    hyphenated = [] if on_gitlab else hyphenated_folders(workspace, doc_paths)
    return Survey(
        exclude,
        list(texts),
        _specs({path: text for path, text in texts.items() if path not in releases}, decisions),
        titles,
        prefix,
        releases,
        decisions,
        others,
        source_paths(files, _citing_suffixes(workspace, root, files) if decisions else set()),
        _digest_folders(texts),
        "gitlab" if on_gitlab else "hyphens" if hyphenated else "github",
        hyphenated,
        [
            _from(root, row)
            for row in infer_sites(workspace, doc_paths)
            if paths.is_within(row.pages, root)
        ],
        _is_unbound(workspace.text(paths.child(root, DEFAULT_STORE))),
        list(find_series({p: t for p, t in texts.items() if p not in releases}, sources)),
    )


def _from(root: str, row: SiteRow) -> SiteRow:
    static = row.static and tuple(paths.relative(each, root) for each in row.static)
    return row.replace(pages=paths.relative(row.pages, root), static=static)


def _is_unbound(store: bytes) -> bool:
    bound = re.search(rb'"(?:implementations|bindings)":\s*\[\s*[^\s\]]', store)
    return bool(re.search(rb'"sections":\s*\{\s*"', store)) and not bound


def _decision_folders(texts: dict[str, bytes]) -> tuple[list[str], list[str]]:
    records = defaultdict(list)
    for path in texts:
        if number_in_name(path, "ADR") and not any(map(SAMPLE_FOLDER.fullmatch, path.split("/"))):
            records[paths.parent(path)].append(path)
    chosen: list[str] = []
    others: list[str] = []
    taken: set[str] = set()
    for folder, members in sorted(records.items(), key=lambda item: -len(item[1])):
        titled = sum(b"ADR" in (paths.name(p).upper().encode() + texts[p][:100]) for p in members)
        if any(map(DECISION_FOLDER.fullmatch, folder.split("/")[-2:])) or titled * 2 > len(members):
            numbers = {decision_id(number_in_name(path, "ADR")) for path in members}
            (others if numbers & taken else chosen).append(f"{folder}/" if folder else "*.md")
            taken |= {number for number in numbers if not is_date(number)}
    return sorted(chosen), sorted(others)


def _is_release_notes(path: str, text: bytes) -> bool:
    blocks = blocks_of(text, DocOptions(doc_format(path) or MARKDOWN))
    unreleased = re.search(rb"(?mi)^#+ \[?unreleased", text)
    return bool(unreleased) or any(read_releases(blocks))


def _citing_suffixes(workspace: Workspace, root: str, files: list[str]) -> set[str]:
    """Those of the languages that are not known as code, and whose comments cite decisions."""
    found = set()
    for path in files:
        suffix = os.path.splitext(path)[1]
        is_other = is_code(path) or doc_format(path) or suffix in UNREAD_FORMATS
        if suffix and not is_other and not re.fullmatch(_NO_SOURCE, suffix[1:]):
            text = workspace.text(paths.child(root, path)) if suffix not in found else b""
            if b"ADR" in text and path[0] != "." and re.search(_CITING_COMMENT, text):
                found.add(suffix)
    return found


def _ledger_style(texts: dict[str, bytes]) -> tuple[list[str], str]:
    """The titles under which entries stand, and the word that opens most of them."""
    titles, prefixes = [], Counter[str]()
    for text in texts.values():
        if not re.search(
            rb"(?im)^.{0,12}(?:change ?log|(?:change|revision) history|decision log)\W*$", text
        ):
            continue
        blocks = read_blocks(text)
        openers = (
            re.match(r"[A-Z][A-Za-z]*[ -](?=[0-9]+(?![0-9]|\.[0-9]))", b.text)
            for b in blocks
            if b.opens_item or b.kind == HEADING
        )
        common = [
            word for word, _ in Counter(match[0] for match in openers if match).most_common(3)
        ]
        for title in _LOG_TITLES:
            if any(b.kind == HEADING and is_changelog_title(b.text, [title]) for b in blocks):
                for prefix in dict.fromkeys(("Round ", *common)):
                    entries = read_ledger(text, blocks, LedgerOptions((title,), prefix)).entries
                    ids = {entry.id for entry in entries if entry.id.startswith(prefix)}
                    prefixes[prefix] += len(ids) if prefix == "Round " or len(ids) > 1 else 0
                    titles += [title] if entries else []
    best = max(prefixes, key=lambda prefix: prefixes[prefix], default="")
    is_month = re.match(r"(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)", best)
    is_used = best and prefixes[best] and not is_month
    return list(dict.fromkeys(titles)), best if is_used else "Round "


def is_named_as_a_spec(path: str) -> bool:
    return (
        bool(re.search(r"(?i)spec|architecture|design", paths.stem(path))) and path.count("/") < 2
    )


def _specs(texts: dict[str, bytes], decisions: list[str]) -> list[str]:
    cited = Counter(
        ref for text in texts.values() for ref in re.findall("§ ?([0-9.]*[0-9])".encode(), text)
    )
    scored = []
    for path, text in texts.items():
        numbers = set(re.findall(r"(?m)^#{2,6} +(?:§ ?)?([0-9][0-9.]*?)\.?\s".encode(), text))
        named = is_named_as_a_spec(path)
        hits = sum(cited[number] for number in numbers)
        is_fit = not path.startswith(tuple(decisions)) and not _BOILERPLATE.search(paths.stem(path))
        if numbers and (hits or named) and is_fit:
            scored.append((not named, path.count("/"), -hits, path))
    return [path for *_, path in sorted(scored)]


def _digest_folders(texts: dict[str, bytes]) -> list[str]:
    found = set()
    for path, text in texts.items():
        above = re.fullmatch(r"(.+)/(?:_pending|[0-9]{4}-[0-9]{2})/[^/]+", path)
        if above and re.search(rb"(?m)^session_id:", text[:2000]):
            found.add(above[1] + "/")
    return sorted(found)
