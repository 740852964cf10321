"""Generated workspaces, the same on every run."""

import json
import os
import random
import subprocess
from pathlib import Path

STORE = "docs/.atomic/workspace.atomic.json"
SECTIONS_PER_DOC = 20
STORE_SECTIONS = 200
_CONFIG = """\
[workspace]
docs = ["docs/**/*.md"]
default_doc = "docs/00/doc-0000.md"

[code_refs]
paths = ["src/"]

[mentions]
"""
COMMAND_LINE = "src/cli.py"
_PYPROJECT = '[project]\nname = "kiln"\n\n[project.scripts]\nkiln = "cli:main"\n'
_FLAGS = 100
_VOCABULARY = (
    "kiln glaze clay firing cone flue damper burner shelf ramp soak cooling bisque slip oxide "
    "temperature reduction atmosphere thermocouple schedule vitrify porcelain stoneware the a of "
    "and to is when each must before after with"
)
_WORDS = _VOCABULARY.split()
# A source file grows by whole functions until it is this long.
_SOURCE_CHARACTERS = 4680
_FUNCTIONS = {
    "py": 'def {name}(load):\n    # {words}\n    return load * {n}, "{name}"\n\n',
    "rs": '/// {words}\nfn {name}(load: u32) -> (u32, &str) {{\n    (load * {n}, "{name}")\n}}\n',
    "ts": '/** {words} */\nfunction {name}(load: u32) {{\n  return [load * {n}, "{name}"];\n}}\n',
    "go": '// {words}\nfunc {name}(load int) (int, string) {{\n\treturn load * {n}, "{name}"\n}}\n',
}
GIT_VARIABLES = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_AUTHOR_NAME": "Benchmark",
    "GIT_AUTHOR_EMAIL": "benchmark@example.com",
    "GIT_COMMITTER_NAME": "Benchmark",
    "GIT_COMMITTER_EMAIL": "benchmark@example.com",
}


def git(folder: Path, *arguments: str) -> None:
    command = ["git", "-c", "gc.auto=0", *arguments]
    subprocess.run(
        command, cwd=folder, env=os.environ | GIT_VARIABLES, check=True, capture_output=True
    )


def commit(folder: Path, files: dict[str, str]) -> Path:
    """Make `folder` a packed repository with one commit of `files`, and return it."""
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    for arguments in (
        ["init"],
        ["add", "--all"],
        ["commit", "--message", "Generate"],
        ["gc"],
        ["status"],
    ):
        git(folder, *arguments)
    return folder


def prose(chance: random.Random, words: int) -> str:
    return " ".join(chance.choices(_WORDS, k=words)).capitalize() + "."


def doc_path(number: int) -> str:
    return f"docs/{number // 50:02}/doc-{number:04}.md"


def source_path(number: int) -> str:
    """Return the path of a source file. The language changes with every tenth."""
    suffixes = list(_FUNCTIONS)
    suffix = suffixes[number // 10 % len(suffixes)]
    return f"src/{number // 100:03}/unit_{number}.{suffix}"


def workspace(folder: Path, docs: int) -> Path:
    """Generate a repository with `docs` docs in `folder`, and return the folder.

    For each doc of 10 kB it has ten source files of 4.75 kB, one of them citing, and 2.5 entries.
    """
    chance, entries = random.Random(docs), docs * 5 // 2
    sections = STORE_SECTIONS * docs // 2000
    files = {"mnemosyne.toml": _CONFIG, "pyproject.toml": _PYPROJECT, COMMAND_LINE: _command_line()}
    bound: dict[str, list[dict[str, str]]] = {f"part-{n}": [] for n in range(sections)}
    for number in range(docs):
        files[doc_path(number)] = _doc(chance, number, docs, sections)
    for number in range(docs * 10):
        citation = ""
        if number % 10 == 0:
            part = f"part-{number // 10 % sections}"
            bound[part].append({"file": source_path(number)})
            section, cited = chance.randint(1, SECTIONS_PER_DOC), chance.randint(1, entries)
            citation = f"Implements §{part} and §{section}; see Round {cited}."
        files[source_path(number)] = _source(chance, source_path(number), citation)
    store = _store(chance, bound, entries)
    files[STORE] = json.dumps(store, indent=2, ensure_ascii=False) + "\n"
    return commit(folder, files)


def _store(
    chance: random.Random, bound: dict[str, list[dict[str, str]]], entries: int
) -> dict[str, object]:
    """Return a store with `entries` changelog entries, and a section for each key of `bound`."""
    sections = {}
    for name in sorted(bound):
        sections[name] = {"intent": prose(chance, 12), "implementations": bound[name]}
    changelog = {}
    for number in range(1, entries + 1):
        changelog[f"Round {number}"] = _entry(chance, len(sections))
    return {
        "sections": sections,
        "changelog_entries": dict(sorted(changelog.items())),
        "schema_version": 1,
    }


def _entry(chance: random.Random, sections: int) -> dict[str, object]:
    return {
        "decision_summary": prose(chance, 14),
        "changes_bullets": [prose(chance, 12) for _ in range(3)],
        "verification_bullets": [prose(chance, 10)],
        "impact_refs": [f"part-{chance.randrange(sections)}"],
    }


def _doc(chance: random.Random, number: int, docs: int, sections: int) -> str:
    """Return a doc whose sections take turns at four kinds of reference, and which names code."""
    parts = [f"# Doc {number}\n"]
    for section in range(1, SECTIONS_PER_DOC + 1):
        linked, topic = chance.randrange(docs), chance.randint(1, SECTIONS_PER_DOC)
        references = (
            f"See §{topic}.",
            f"See [another doc](../../{doc_path(linked)}#{topic}-topic-{topic}).",
            f"See `doc-{linked:04}.md` §{topic}.",
            f"See §part-{chance.randrange(sections)}.",
        )
        parts.append(
            f"## {section}. Topic {section}\n\n{prose(chance, 30)} {references[section % 4]}\n\n"
            f"- {prose(chance, 9)}\n- {prose(chance, 9)}\n\n{prose(chance, 22)}\n"
        )
    if number < _FLAGS:
        flag = f"--hold-{number}-time"
        parts.append(f"`{flag}` sets the soak:\n\n```sh\nkiln fire {flag} 20\n```\n")
    named = source_path(number * 10 + 1)
    return "\n".join([*parts, f"`start_{number * 10 + 1}()` starts it. Its home is `{named}`.\n"])


def _command_line() -> str:
    """Return a program with one subcommand, each of whose flags a doc names."""
    lines = ["import argparse", "", "parser = argparse.ArgumentParser()"]
    lines.append('fire = parser.add_subparsers().add_parser("fire")')
    lines += [f'fire.add_argument("--hold-{number}-time", type=int)' for number in range(_FLAGS)]
    return "\n".join(lines) + "\n"


def _source(chance: random.Random, path: str, citation: str) -> str:
    """Return a source file whose first function a doc may name, and whose second has `citation`."""
    suffix = path.rpartition(".")[2]
    number = Path(path).stem.removeprefix("unit_")
    template = _FUNCTIONS[suffix]
    text = "package unit\n\n" if suffix == "go" else ""
    text += template.format(name=f"start_{number}", n=1, words="Starts here.")
    while len(text) < _SOURCE_CHARACTERS:
        words = citation or prose(chance, 8)
        citation = ""
        text += template.format(name=f"step_{len(text)}", n=chance.randint(2, 99), words=words)
    return text
