"""For each command that writes, a function that prepares a repository and gives its arguments."""

import os

from harness import CODE, CONFIG, LOG, SELVEDGE, STORE, TOML, WORKSPACE, store
from vaults import (
    CHUNK,
    DAY,
    canonical,
    concept,
    config,
    entity,
    front,
    manifest,
    proposal,
    saved,
)

# Text that is in no commit.
HOUR = "\nAn hour of new text.\n"
EARLIER_HOOK = "#!/bin/sh\nexit 1\n"


def mutation(repo):
    repo.commit(WORKSPACE | {STORE: store({"reed": {"intent": "Beat."}})})
    return (
        "append-changelog-entry",
        "--entry-id",
        "Round 9",
        "--decision",
        "Use steel",
        "--impact",
        "reed",
    )


def rename(repo):
    repo.commit(WORKSPACE | {TOML: CONFIG + CODE, "src/a.py": "# See §3.\n"})
    return "rename-section", "3", "7"


def renumber(repo):
    repo.commit(
        {
            TOML: '[decisions]\npaths = ["adr/"]\n',
            "adr/0001-a.md": "# 1. A\n",
            "README.md": "See ADR 1.\n",
        }
    ).append("adr/0001-a.md", HOUR)
    return "renumber-decision", "adr/0001-a.md", "5"


def fix(repo):
    repo.commit(
        config() | {"Old.md": "Words.\n"} | {f"{n}.md": "[[Old]]\n" for n in range(3)}
    ).move("Old.md", "New.md")
    return "fix", "--apply"


def compile_day(repo):
    log = "".join(f"## [2026-01-01T10:00:{n:02}Z] compile | x\n" for n in range(31))
    repo.commit(
        config("memory-mason")
        | {CHUNK: "Gas.", "concepts/gas.md": concept("Gas"), "_meta/log.md": log}
    )
    concepts = [
        {"title": title, "summary": "Words.", "key_points": ["More."]} for title in ("Gas", "Flue")
    ]
    return "vault", "compile", DAY, "--extract", saved(repo, {"concepts": concepts}), "--apply"


def sync(repo):
    command = (
        "vault",
        "sync",
        saved(repo, manifest(entity("A"), entity("B", "decision"))),
        "--apply",
    )
    repo.commit(config("vault-sync") | {"20 - Projects/Kiln/Kiln.md": "# Kiln\n"}).ok(
        *command, "--review"
    )
    return command


def patch(repo):
    note = canonical("Kiln", "\n## Notes\n")
    repo.commit(
        config("closeout") | {"Kiln.md": note, "P.md": proposal("Kiln.md", note, "Damper.")}
    )
    return "vault", "patch", "apply", "P.md", "--apply"


def _with_a_receipt(repo):
    files = {"Kiln.md": canonical("Kiln", "\n## Notes\n"), "R.md": front(type="read-receipt")}
    repo.commit(config("closeout") | files)


def archive(repo):
    repo.commit({"MEMORY.md": "- [A](a.md)\n", "a.md": "Words.\n", "b.md": "[a](a.md)\n"})
    return "vault", "gc", "archive", "a", "--apply"


def supersede(repo):
    records = {f"adr/000{n}-a.md": f"# {n}. A\n\nStatus: Accepted\n" for n in (1, 2)}
    settings = {TOML: '[decisions]\npaths = ["adr/"]\n' + CODE}
    repo.commit(records | settings | {"src/a.py": "# See ADR-0001.\n"})
    return "supersede", "1", "2", "--annotate"


def renumber_entry(repo):
    repo.commit({TOML: CODE, STORE: store(), "src/a.py": ""}).switch("-c", "side")
    entries = {"Round 1": {"decision_summary": "Use steel"}}
    repo.commit({STORE: store(entries=entries), "src/a.py": "# Round 1\n"})
    return "renumber-entry", "1", "2"


def fix_site_and_mentions(repo):
    settings = "export default { themeConfig: { sidebar: [{ link: '/old' }] } }\n"
    pages = {"old.md": "Words.\n", "index.md": "[a](/old)\n", "AGENTS.md": "See `./old.md`.\n"}
    repo.commit(pages | {TOML: "[mentions]\n", ".vitepress/config.js": settings})
    repo.move("old.md", "new.md")
    return "fix", "--apply"


def agent_hooks(repo):
    repo.commit({TOML: "", ".claude/settings.json": '{"model": "a"}\n'})
    return "install-hooks", "--agent", "claude"


def move(repo):
    files = {"app/a.md": "[b](../b.md)\n", "app/c.txt": "C\n", "b.md": "[a](app/a.md)\n"}
    repo.write(files | {TOML: "", ".gitignore": "app/.env\n", "app/.env": "KEY=mine\n"})
    os.symlink("app/a.md", repo.root / "link.md")
    repo.commit().append("app/a.md", HOUR).append("app/c.txt", HOUR)
    return "mv", "app", "lib/kiln"


def move_several(repo):
    repo.commit({"a.md": "[b](b.md) [c](c.md)\n", "b.md": "# B\n", "c.md": "[a](a.md)\n"})
    repo.append("b.md", HOUR)
    return "mv", "a.md", "b.md", "docs"


def amend(repo):
    repo.commit(WORKSPACE).write({"LOG.md": LOG.replace(SELVEDGE, "")})
    return "amend", "Round 1", "--reason", "Wrong"


def baseline(repo):
    repo.commit({TOML: "", "a.md": "[b](b.md)\n"})
    return ["baseline"]


def init(repo):
    repo.commit({"README.md": "# Loom\n"})
    return ("init",)


def init_update(repo):
    repo.commit({TOML: "", "README.md": "See `src/a.py`.\n", "src/a.py": ""}).append(
        TOML, "# Mine.\n"
    )
    return "init", "--update"


def git_hooks(repo):
    repo.commit({TOML: "", STORE: store()}).write({".git/hooks/pre-commit": EARLIER_HOOK})
    (repo.root / ".git/hooks/pre-commit").chmod(0o755)
    return ("install-hooks",)


def no_git_hooks(repo):
    repo.ok(*git_hooks(repo))
    repo.commit()
    return ("uninstall-hooks",)


def manager_hooks(repo):
    repo.commit({TOML: "", "lefthook.yml": "pre-push: {}\n"}).append("lefthook.yml", "# Mine.\n")
    return ("install-hooks",)


def tracked_hooks(repo):
    repo.commit({TOML: "", ".githooks/pre-commit": EARLIER_HOOK})
    repo.git("config", "core.hooksPath", ".githooks")
    return ("install-hooks",)


def no_agent_hooks(repo):
    repo.ok(*agent_hooks(repo))
    repo.commit()
    return "uninstall-hooks", "--agent", "claude"


def generate_docs(repo):
    repo.commit({TOML: "", STORE: store({"reed": {"intent": "Beat."}})})
    return ("generate-docs",)


def refresh(repo):
    repo.commit(config("memory-mason") | {"concepts/gas.md": concept("Gas")})
    return "vault", "refresh", "--apply"


def wiki_log(repo):
    repo.commit(config(extra='logs = ["log.md"]') | {"log.md": "## [2026-05-01] ingest | Gas\n"})
    return "vault", "log", "lint", "Clean", "--apply"


def _named(prepare, *arguments):
    def writer(repo):
        prepare(repo)
        return arguments

    writer.__name__ = " ".join(arguments[: 3 if arguments[0] == "vault" else 1])
    return writer


def _with_a_report(repo):
    repo.commit(
        WORKSPACE | {TOML: CONFIG + CODE, "src/a.py": "", "out": "Passed: checked 0 docs.\n"}
    )


def _with_memories(repo):
    idle = front(tier="active", hits=0, last_used="2020-01-01") + "Words.\n"
    files = {"a.md": idle, "b.md": "[a](a.md)\n", "c.md": idle}
    repo.commit(files | {"MEMORY.md": "- [A](a.md)\n- [B](b.md)\n- [C](c.md)\n"})
    repo.ok("vault", "gc", "archive", "c", "--apply")
    repo.commit()


def _with_records(repo):
    reed = {"intent": "Beat.", "implementations": [{"file": "src/a.py"}]}
    files = {STORE: store({"reed": reed, "spare": {"intent": "Wait."}}), "text": "a -- b\n"}
    repo.commit(WORKSPACE | files | {"src/a.py": "", "src/b.py": ""})


def _with_later_records(repo):
    sections = {"reed": {"bindings": [{"file": "src/a.py", "kind": "implements"}]}, "spare": {}}
    entries = {"R1": {"decision_summary": "Bill Hollis"}}
    text = store(sections, entries, inventory_entries={"T_1": {}}, schema_version=23)
    repo.commit({TOML: "[workspace]\n", STORE: text, "text": "reed\n"})


def redact_term(repo):
    _with_later_records(repo)
    return "redact-term", "--pattern", "Hollis", "--replacement", "a client", "--reason", "Private"


_REPORTS = ["check", "validate-workspace", "audit-history", "validate-code-refs", "style-check"]
_REPORTS += ["validate SPEC.md", "graph", "report"]
_MEMORY = ["init", "run", "reinforce a", "promote c"]
_CLOSEOUT = ["read kiln --receipt", "receipt close R.md --with Kiln"]
_CLOSEOUT += ["patch new Kiln --section Notes --text Damper"]
_MUTATIONS = [
    "add-section --section warp --title Warp",
    "set-section-title --section reed --title Comb",
    "set-section-intent --section reed --intent Press",
    "set-section-rationale --section reed --bullets-file text",
    "set-section-inputs --section reed --bullets-file text",
    "set-section-outputs --section reed --bullets-file text",
    "set-section-alternatives --section reed --alternatives-file text",
    "set-section-impact-scope --section reed --refs spare",
    "set-section-decision-status --section spare --status removed",
    "set-section-body --doc SPEC.md --section 3 --body-file text",
    "add-section-caveat --section reed --bullet Heavy",
    "add-section-example --section reed --language text --code-file text",
    "add-section-implementation --section reed --file src/b.py",
    "add-cross-ref --doc SPEC.md --from 3 --to 1",
    "remove-section-implementation --section reed --file src/a.py",
    "remove-section --section spare --reason Gone",
]
_LATER_MUTATIONS = [
    "add-section-binding --section reed --file src/b.py --kind verifies",
    "remove-section-binding --section reed --file src/a.py",
    "set-section-binding-kind --section reed --file src/a.py --kind references",
    "set-section-coverage-expectation --section reed --expectation informational",
    "set-section-parent-doc --section reed --parent-doc spec",
    "set-section-parent-section --section reed --parent spare",
    "add-inventory-entry --id T_2 --status active",
    "set-inventory-status --id T_1 --status deprecated",
    "set-inventory-section-ref --id T_1 --section reed",
    "remove-inventory-entry --id T_1 --reason Gone",
    "set-changelog-publishable-decision-summary --entry R1 --value Bill",
    "set-changelog-publishable-changes --entry R1 --bullets-file text",
    "set-changelog-publishable-verification --entry R1 --bullets-file text",
    "set-changelog-publishable-impact-refs --entry R1 --bullets-file text",
    "set-changelog-publishable-carry-forward --entry R1 --bullets-file text",
]

WRITERS = [mutation, rename, renumber, fix, compile_day, sync, patch, archive, supersede]
WRITERS += [renumber_entry, fix_site_and_mentions, move, move_several, amend, init, init_update]
WRITERS += [git_hooks, no_git_hooks, manager_hooks, tracked_hooks, agent_hooks, no_agent_hooks]
WRITERS += [generate_docs, refresh, wiki_log, baseline, redact_term]
# Each of these writes just as one of those does, and so needs fewer trials.
VARIANTS = [_named(_with_a_report, *each.split(), "--output", "out") for each in _REPORTS]
VARIANTS += [_named(_with_memories, "vault", "gc", *each.split(), "--apply") for each in _MEMORY]
VARIANTS += [_named(_with_a_receipt, "vault", *each.split(), "--apply") for each in _CLOSEOUT]
VARIANTS += [_named(_with_records, *each.split()) for each in _MUTATIONS]
VARIANTS += [_named(_with_later_records, *each.split()) for each in _LATER_MUTATIONS]
