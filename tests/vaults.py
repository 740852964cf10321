"""Notes and manifests for the vault tests."""

import hashlib
import json

from harness import TOML

DAY = "2026-05-04"
CHUNK = f"_raw/{DAY}/001.md"


def config(preset="obsidian", extra=""):
    return {TOML: f'[vault]\npreset = "{preset}"\n{extra}'}


def front(**fields):
    lines = (f"{key}: {json.dumps(value)}\n" for key, value in fields.items() if value is not None)
    return f"---\n{''.join(lines)}---\n"


def concept(title, body="", **fields):
    defaults = dict(
        title=title,
        type="concept",
        status="seedling",
        confidence="medium",
        aliases=[],
        tags=["kiln"],
    )
    defaults |= dict(sources=[CHUNK], created=DAY, updated=DAY)
    return front(**defaults | fields) + f"# {title}\n\nAbout {title}.\n{body}"


def synthesis(*names):
    fields = dict(
        title="Air", type="synthesis", tag="kiln", concepts=[], sources=[], created=DAY, updated=DAY
    )
    return front(**fields) + "".join(f"- [[concepts/{name}]]\n" for name in names)


def canonical(name, body="", **fields):
    defaults = dict(id=name, type="project", status="active", created=DAY, updated=DAY)
    defaults |= dict(confidence="high", source="workshop", tags=[])
    return front(**defaults | fields) + f"# {name}\n{body}"


def task(title, body="", **fields):
    defaults = dict(type="task", status="todo", created=DAY, updated=DAY, tags=["task"])
    return front(**defaults | fields) + f"# {title}\n{body}"


def proposal(target, text, change, **fields):
    digest = hashlib.sha256(text.encode()).hexdigest()
    defaults = dict(type="patch-proposal", status="proposed", target_note=target)
    defaults |= dict(
        target_content_hash=f"sha256:{digest}", operation="append_to_section", section="Notes"
    )
    return front(**defaults | fields) + f"## Proposed change\n\n{change}\n"


def opaque(
    length, seed="x", alphabet="abcdefghijkmnopqrstuvwxyzABCDEFGHJKLMNPQRSTUVWXYZ0123456789"
):
    """Made at run time, so that no scanner takes these tests for a leak."""
    return "".join(
        alphabet[byte % len(alphabet)] for byte in hashlib.shake_128(seed.encode()).digest(length)
    )


def manifest(*entities, session="s-1", day="2026-05-26", **fields):
    defaults = dict(
        session_id=session, ended_at=f"{day}T11:00:00Z", project="Kiln", summary="Worked on it."
    )
    return defaults | fields | {"entities": list(entities)}


def entity(title, type="task", confidence=0.9, **fields):
    return dict(type=type, title=title, confidence=confidence, **fields)


def saved(repo, value):
    """A JSON file outside the working tree."""
    path = repo.root.parent / "input.json"
    path.write_text(json.dumps(value), "utf-8")
    return path


def repeats_unchanged(repo, *command):
    """Run a command that writes; the gate passes, and running it again changes nothing."""
    result = repo.ok(*command)
    files = repo.files()
    repo.ok(*command)
    assert repo.files() == files
    repo.check().passes()
    repo.commit()
    return result.out


def section(text, heading):
    return text.partition(f"## {heading}\n")[2].partition("\n## ")[0].strip()


def commit_on(repo, day):
    """Commit a person's edits as if on that day."""
    repo.git("add", "-A")
    repo.git("commit", "-q", "--no-verify", "-m", "Edit", f"--date={day}T15:00:00")
    return repo
