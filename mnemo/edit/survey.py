"""Finding out which conventions a repository already follows."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from mnemo.config.patterns import Patterns
from mnemo.config.schema import DEFAULT_STORE
from mnemo.extract.blocks import HEADING, read_blocks
from mnemo.extract.facts import DECISION, SECTION, LedgerOptions
from mnemo.extract.languages import language_of
from mnemo.extract.ledger import is_changelog_title, read_ledger
from mnemo.extract.references import decision_id
from mnemo.index import names
from mnemo.index.change import references
from mnemo.index.decisions import DECISION_FOLDER, is_date
from mnemo.index.scope import Role, decision_number
from mnemo.index.sections import exists_anywhere, named_docs, resolve_section
from mnemo.index.workspace import Workspace
from mnemo.model import paths
from mnemo.model.text import nfc

_FOREIGN_FOLDER = re.compile(
    r"(?i)_*(?:tests?[-_]?)?(?:fixtures?|snapshots?)_*|test[-_]?data|node_modules|vendor|third[-_]?party"
)
_TESTS = r"(?:\w+[-_])?tests?|testing|e2e"
_TEST_FOLDER = re.compile(rf"(?i)_*(?:{_TESTS})_*")
_SAMPLE_FOLDER = re.compile(rf"(?i)_*(?:{_TESTS}|examples?|samples?|templates?|demos?)_*")
_RELEASE_FILE = re.compile(r"(?i)change[-_]?log|changes|history|news|release[-_]?notes|releases")
_LOG_TITLES = ("Changelog", "Change log", "Change history", "Revision history", "Decision log")
_DATA_FILE = re.compile(r"(?i).*\.(?:json[c5]?|ya?ml|toml|html?|css|dot|gv|mod)")
_MANY_PATTERNS = 4
# § references are checked only where nearly all of them already resolve. Elsewhere the sign
# is used for something else, and checking it would reject good commits.
MIN_RESOLVED = 0.9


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
    site: str
    # The store has sections, and none of them lists an implementation.
    unbound: bool


class Usage(NamedTuple):
    """How one file's § references fare."""

    resolved: int
    dangling: int
    # Those of the dangling that are bare, and that some doc which is not searched has.
    elsewhere: int

    @property
    def means_something_else(self) -> bool:
        share = self.resolved / (self.resolved + self.dangling or 1)
        return (self.elsewhere > 0 or self.dangling > 1) and share < MIN_RESOLVED


def survey(workspace: Workspace, root: str) -> Survey:
    everything = sorted(
        paths.relative(p, root)
        for p in workspace.snapshot.walk(root)
        if workspace.snapshot.is_file(p)
    )
    exclude = _foreign_folders(everything) + _rustdoc_fragments(workspace, root, everything)
    exclude += _mock_projects(everything, Patterns(exclude))
    excluded = Patterns(exclude)
    files = [path for path in everything if not excluded.matches(path)]
    texts = {
        path: workspace.text(paths.child(root, path)) for path in files if paths.is_markdown(path)
    }
    decisions, others = _decision_folders(texts)
    releases = [path for path, text in texts.items() if _is_release_notes(path, text)]
    titles, prefix = _ledger_style({p: t for p, t in texts.items() if p not in releases})
    return Survey(
        exclude,
        list(texts),
        _specs({path: text for path, text in texts.items() if path not in releases}, decisions),
        titles,
        prefix,
        releases,
        decisions,
        others,
        _source_paths(files),
        _digest_folders(texts),
        *_site(workspace, root, files),
        _is_unbound(workspace.text(paths.child(root, DEFAULT_STORE))),
    )


def _is_unbound(store: bytes) -> bool:
    bound = re.search(rb'"(?:implementations|bindings)":\s*\[\s*[^\s\]]', store)
    return bool(re.search(rb'"sections":\s*\{\s*"', store)) and not bound


def _foreign_folders(files: list[str]) -> list[str]:
    """Fixtures are often broken on purpose, and vendored files are not the project's to repair."""
    found = {
        part for path in files for part in path.split("/")[:-1] if _FOREIGN_FOLDER.fullmatch(part)
    }
    return [f"**/{name}/**" for name in sorted(found)]


def _mock_projects(files: list[str], excluded: Patterns) -> list[str]:
    """A folder among the tests that has decision records of its own is their input."""
    found = set()
    for path in files:
        if paths.is_markdown(path) and decision_number(path, "ADR") and not excluded.matches(path):
            *above, last = paths.parent(path).split("/")
            tests = [i for i, name in enumerate(above[:-1]) if _TEST_FOLDER.fullmatch(name)]
            if tests and DECISION_FOLDER.fullmatch(last):
                project = above[: tests[-1] + 2]
                if project[-1] not in ("doc", "docs"):
                    found.add(f"{'/'.join(project)}/**/*.md")
    return sorted(found)


def _rustdoc_fragments(workspace: Workspace, root: str, files: list[str]) -> list[str]:
    """rustdoc joins these into pages, so their links lead where the tree cannot show."""
    inside = re.compile(r"(?:^|/)src/([^/]+)(/?)")
    docs = {path: at for path in files if paths.is_markdown(path) and (at := inside.search(path))}
    found = set()
    for path in (path for path in files if path.endswith(".rs")) if docs else ():
        text = workspace.text(paths.child(root, path)).decode()
        for included in re.findall(r'\bdoc\s*=\s*include_str!\(\s*"([^"]+)"', text):
            at = docs.get(paths.join(paths.parent(path), included) or "")
            if at and paths.stem(at.string).lower() != "readme":
                found.add(f"**/src/{at[1]}" + ("/**/*.md" if at[2] else ""))
    return sorted(found)


def _decision_folders(texts: dict[str, bytes]) -> tuple[list[str], list[str]]:
    records = defaultdict(list)
    for path in texts:
        if decision_number(path, "ADR") and not any(map(_SAMPLE_FOLDER.fullmatch, path.split("/"))):
            records[paths.parent(path)].append(path)
    chosen: list[str] = []
    others: list[str] = []
    taken: set[str] = set()
    for folder, members in sorted(records.items(), key=lambda item: -len(item[1])):
        titled = sum(b"ADR" in (paths.name(p).upper().encode() + texts[p][:100]) for p in members)
        if any(map(DECISION_FOLDER.fullmatch, folder.split("/")[-2:])) or titled * 2 > len(members):
            numbers = {decision_id(decision_number(path, "ADR")) for path in members}
            (others if numbers & taken else chosen).append(f"{folder}/" if folder else "*.md")
            taken |= {number for number in numbers if not is_date(number)}
    return sorted(chosen), sorted(others)


def _is_release_notes(path: str, text: bytes) -> bool:
    if not _RELEASE_FILE.fullmatch(paths.stem(path)):
        return False
    unreleased = re.search(rb"(?mi)^#+ \[?unreleased", text)
    return bool(
        unreleased or read_ledger(text, read_blocks(text), LedgerOptions(releases=True)).entries
    )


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
    return list(dict.fromkeys(titles)), best if best and prefixes[
        best
    ] and not is_month else "Round "


def _specs(texts: dict[str, bytes], decisions: list[str]) -> list[str]:
    cited = Counter(
        ref for text in texts.values() for ref in re.findall("§ ?([0-9.]*[0-9])".encode(), text)
    )
    scored = []
    for path, text in texts.items():
        numbers = set(re.findall(r"(?m)^#{2,6} +(?:§ ?)?([0-9][0-9.]*?)\.?\s".encode(), text))
        named = bool(re.search(r"(?i)spec|architecture|design", paths.stem(path)))
        named &= path.count("/") < 2
        hits = sum(cited[number] for number in numbers)
        if numbers and (hits or named) and not path.startswith(tuple(decisions)):
            scored.append((not named, path.count("/"), -hits, path))
    return [path for *_, path in sorted(scored)]


def _source_paths(files: list[str]) -> list[str]:
    """Whole folders where they are mostly code, since other files are scanned as plain text."""
    folders = defaultdict(list)
    for path in files:
        if not path.startswith(".") and not paths.is_markdown(path):
            folders[path.partition("/")[0] if "/" in path else ""].append(path)
    # Each pattern, with the suffixes of the files that it takes in; empty for what is not code.
    found: dict[str, set[str]] = {}
    for folder, members in folders.items():
        code = [path for path in members if _is_code(path)]
        if folder and len(code) * 2 >= len(members):
            found[f"{folder}/"] = {_suffix(path) if _is_code(path) else "" for path in members}
        else:
            for suffix in filter(None, set(map(_suffix, code))):
                found[f"{folder}/**/*.{suffix}" if folder else f"*.{suffix}"] = {suffix}
    hidden = {_suffix(path) for path in files if path.startswith(".") and "/" in path}
    return sorted(_by_suffix(found, hidden))


def _by_suffix(patterns: dict[str, set[str]], hidden: set[str]) -> set[str]:
    """One glob for a suffix in place of many patterns, with no file lost."""
    uses = Counter(suffix for held in patterns.values() if "" not in held for suffix in held)
    common = {suffix for suffix, count in uses.items() if count >= _MANY_PATTERNS}
    merged = {suffix for held in patterns.values() if held <= common for suffix in held}
    found = {pattern for pattern, held in patterns.items() if not held <= merged}
    for suffix in merged:
        # Hidden folders hold tools and their bundles.
        found.add(f"[!.]*/**/*.{suffix}" if suffix in hidden else f"**/*.{suffix}")
        if suffix in hidden and f"*.{suffix}" in patterns:
            found.add(f"*.{suffix}")
    return found


def _is_code(path: str) -> bool:
    return bool(language_of(path)) and not _DATA_FILE.fullmatch(path)


def _suffix(path: str) -> str:
    _, dot, suffix = paths.name(path).rpartition(".")
    return suffix if dot else ""


def _digest_folders(texts: dict[str, bytes]) -> list[str]:
    found = set()
    for path, text in texts.items():
        above = re.fullmatch(r"(.+)/(?:_pending|[0-9]{4}-[0-9]{2})/[^/]+", path)
        if above and re.search(rb"(?m)^session_id:", text[:2000]):
            found.add(above[1] + "/")
    return sorted(found)


def _site(workspace: Workspace, root: str, files: list[str]) -> tuple[str, str]:
    """The slug style, and the folder that it applies to."""
    for path in sorted(files, key=lambda path: path.count("/")):
        folder, name = paths.parent(path), paths.name(path)
        if name in ("mkdocs.yml", "mkdocs.yaml"):
            given = re.search(
                rb"(?m)^docs_dir: *[\"']?([^\"'#\n]+)", workspace.text(paths.child(root, path))
            )
            return "mkdocs", paths.join(
                folder, given[1].decode().strip() if given else "docs"
            ) or ""
        if name.startswith("docusaurus.config."):
            return "docusaurus", folder or "docs"
    on_gitlab = ".gitlab-ci.yml" in files and not any(path.startswith(".github/") for path in files)
    return "gitlab" if on_gitlab else "github", ""


def section_usage(workspace: Workspace) -> dict[str, Usage]:
    """The files whose § references are checked under a trial configuration."""
    in_code = workspace.scope.has_store or bool(workspace.inputs.default_doc)
    read = {Role.SECTIONS, Role.CODE} if in_code else {Role.SECTIONS}
    files = sorted(workspace.snapshot.walk(workspace.inputs.root))
    return {path: _usage(workspace, path) for path in files if read & workspace.roles(path)}


def _usage(workspace: Workspace, path: str) -> Usage:
    resolved = dangling = elsewhere = 0
    for reference in references(workspace, path):
        if reference.kind == SECTION:
            lookup = resolve_section(workspace, path, reference)
            # A reference that is none of our business is no evidence either way.
            resolved += bool(lookup.targets)
            if not lookup.found:
                dangling += 1
                named = named_docs(workspace, path, reference.qualifier, reference.binding)
                elsewhere += not named and exists_anywhere(workspace, reference.id)
    return Usage(resolved, dangling, elsewhere)


def stray_files(workspace: Workspace, usage: dict[str, Usage]) -> list[str]:
    """The files in which a bare § means something else, and that can be spared."""
    # One source file has too few references to tell by, so its folder is asked too.
    code = {path for path in usage if Role.CODE in workspace.roles(path)}
    members = defaultdict(list)
    for path in code:
        members[paths.parent(path)].append(usage[path])
    folders = {
        folder
        for folder, uses in members.items()
        if Usage(*map(sum, zip(*uses, strict=True))).means_something_else
    }
    return [
        path
        for path, use in usage.items()
        if use.dangling
        and (use.means_something_else or (path in code and paths.parent(path) in folders))
        and not _is_needed(workspace, path)
    ]


def _is_needed(workspace: Workspace, path: str) -> bool:
    """Whether to exclude the file would leave history, decisions or a binding unguarded."""
    roles = workspace.roles(path)
    if Role.CODE not in roles:
        return (
            bool(roles & {Role.DECISION, Role.RELEASES, Role.DIGEST})
            or workspace.doc(path).has_frozen_text
            or path == workspace.inputs.default_doc
        )
    cited = references(workspace, path)
    lookups = (resolve_section(workspace, path, each) for each in cited if each.kind == SECTION)
    is_bound = any(nfc(path) in (to.files or ()) for each in lookups for to in each.targets)
    return is_bound or any(each.kind == DECISION for each in cited)


def relied_on(
    before: Workspace, after: Workspace, usage: dict[str, Usage], docs: set[str]
) -> set[str]:
    """Those of the excluded `docs` that others need: the store's ids and tails reach any doc."""
    broke = any(use.dangling > usage[path].dangling for path, use in section_usage(after).items())
    return {
        path
        for path in docs
        for section in before.doc(path).sections
        for name in filter(None, (section.id, section.number))
        if not exists_anywhere(after, name)
        and ((broke and section.number) or before.is_defined(names.IMPACTS, name))
    }


def exclusions(workspace: Workspace, strays: list[str]) -> tuple[str, ...]:
    """A folder that holds several strays, and nothing else to check, will gain more of them."""
    root, chosen = workspace.inputs.root, set(strays)
    files = workspace.snapshot.walk(root) if strays else ()
    others = (path for path in files if path not in chosen and workspace.roles(path))
    mixed = {root, *(folder for path in (root, *others) for folder in paths.ancestors(path))}
    counts = Counter(folder for path in strays for folder in paths.ancestors(path))
    found = []
    for path in strays:
        whole = [each for each in paths.ancestors(path) if each not in mixed and counts[each] > 1]
        found.append(workspace.show(whole[-1]) + "/" if whole else workspace.show(path))
    return tuple(dict.fromkeys(found))
