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
_VOCABULARY = (
    "kiln glaze clay firing cone flue damper burner shelf ramp soak cooling bisque slip oxide "
    "temperature reduction atmosphere thermocouple schedule vitrify porcelain stoneware the a of "
    "and to is when each must before after with"
)
_WORDS = _VOCABULARY.split()
_FUNCTIONS = {
    "py": 'def {name}(load):\n    # {words}\n    return load * {n}, "{name}"\n\n',
    "rs": '/// {words}\nfn {name}(load: u32) -> (u32, &str) {{\n    (load * {n}, "{name}")\n}}\n',
    "ts": '/** {words} */\nfunction {name}(load: u32) {{\n  return [load * {n}, "{name}"];\n}}\n',
    "go": '// {words}\nfunc {name}(load int) (int, string) {{\n\treturn load * {n}, "{name}"\n}}\n',
}
GIT_VARIABLES = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    **{f"GIT_{role}_NAME": "Benchmark" for role in ("AUTHOR", "COMMITTER")},
    **{f"GIT_{role}_EMAIL": "benchmark@example.com" for role in ("AUTHOR", "COMMITTER")},
}


def git(folder: Path, *arguments: str) -> None:
    command = ["git", "-c", "gc.auto=0", *arguments]
    subprocess.run(
        command, cwd=folder, env=os.environ | GIT_VARIABLES, check=True, capture_output=True
    )


def commit(folder: Path, files: dict[str, str]) -> Path:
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
    return f"src/{number // 100:03}/unit_{number}.{list(_FUNCTIONS)[number // 10 % 4]}"


def workspace(folder: Path, docs: int) -> Path:
    """For each doc of 10 kB: ten source files of 4.75 kB, one of them citing, and 2.5 entries."""
    chance, entries = random.Random(docs), docs * 5 // 2
    sections = STORE_SECTIONS * docs // 2000
    files = {"mnemosyne.toml": _CONFIG}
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
    store = {
        "sections": {
            name: {"intent": prose(chance, 12), "implementations": bound[name]}
            for name in sorted(bound)
        },
        "changelog_entries": dict(
            sorted((f"Round {n}", _entry(chance, sections)) for n in range(1, entries + 1))
        ),
        "schema_version": 1,
    }
    files[STORE] = json.dumps(store, indent=2, ensure_ascii=False) + "\n"
    return commit(folder, files)


def _entry(chance: random.Random, sections: int) -> dict[str, object]:
    return {
        "decision_summary": prose(chance, 14),
        "changes_bullets": [prose(chance, 12) for _ in range(3)],
        "verification_bullets": [prose(chance, 10)],
        "impact_refs": [f"part-{chance.randrange(sections)}"],
    }


def _doc(chance: random.Random, number: int, docs: int, sections: int) -> str:
    parts = [f"# Doc {number}\n"]
    for section in range(1, SECTIONS_PER_DOC + 1):
        other, topic = chance.randrange(docs), chance.randint(1, SECTIONS_PER_DOC)
        references = (
            f"See §{topic}.",
            f"See [another doc](../../{doc_path(other)}#{topic}-topic-{topic}).",
            f"See `doc-{other:04}.md` §{topic}.",
            f"See §part-{chance.randrange(sections)}.",
        )
        parts.append(
            f"## {section}. Topic {section}\n\n{prose(chance, 30)} {references[section % 4]}\n\n"
            f"- {prose(chance, 9)}\n- {prose(chance, 9)}\n\n{prose(chance, 22)}\n"
        )
    named = source_path(number * 10 + 1)
    return "\n".join([*parts, f"`start_{number * 10 + 1}()` starts it. Its home is `{named}`.\n"])


def _source(chance: random.Random, path: str, citation: str) -> str:
    suffix = path.rpartition(".")[2]
    text = "package unit\n\n" if suffix == "go" else ""
    own = f"start_{path.rpartition('_')[2].partition('.')[0]}"
    text += _FUNCTIONS[suffix].format(name=own, n=1, words="Starts here.")
    while len(text) < 4680:
        words, citation = citation or prose(chance, 8), ""
        text += _FUNCTIONS[suffix].format(
            name=f"step_{len(text)}", n=chance.randint(2, 99), words=words
        )
    return text


def note_path(number: int) -> str:
    return f"topic-{number % 40:02}/Note {number}.md"


def vault(folder: Path, notes: int) -> Path:
    """Each note has 1.3 kB and five links, half of which go to a hundredth of the notes."""
    chance, files = random.Random(notes), {"mnemosyne.toml": '[vault]\npreset = "obsidian"\n'}
    for number in range(notes):
        a, b, c, d, e = (chance.randrange(chance.choice((notes, notes // 100))) for _ in range(5))
        files[note_path(number)] = (
            f"---\ntags: [{chance.choice(_WORDS)}]\ncreated: 2026-05-04\n---\n# Note {number}\n\n"
            f"{prose(chance, 50)} See [[Note {a}]] and [[Note {b}|another]].\n\n## Details\n\n"
            f"{prose(chance, 60)} {prose(chance, 8)} ^claim\n\n- [[Note {c}#Details]]\n"
            f"- [[{note_path(d)[:-3]}]]\n\n![[Note {e}#^claim]]\n\n{prose(chance, 50)}\n"
        )
    return commit(folder, files)
