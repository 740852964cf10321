"""Making a section's implementations follow a file that moved."""

from collections.abc import Sequence

from mnemo.edit.rewriter import Rewriter
from mnemo.engine.repairs import moved_to
from mnemo.extract.formats.store import SECTIONS
from mnemo.index import names
from mnemo.index.change import Change
from mnemo.model.findings import Problem
from mnemo.store.storefile import open_store, save_store


def repair_bindings(rewriter: Rewriter, unbacked: Sequence[tuple[Problem, Change]]) -> None:
    draft, workspace, store = rewriter.draft, rewriter.workspace, None
    for problem, change in unbacked:
        path, start, end, pointer = problem.place
        new = moved_to(change, problem.target)
        if new is None:
            rewriter.leave(problem.place, f"{problem.message}; no single repair is certain")
        elif not pointer:
            written = rewriter.text(path)[start:end].partition(b":")[0]
            inner = written.strip(b"` ")
            start += written.index(inner)
            rewriter.replace(path, start, start + len(inner), workspace.show(new))
            rewriter.count += 1
        else:
            store = store or open_store(draft)
            for binding in store[SECTIONS][pointer[1]][pointer[2]]:
                if names.bound_path(workspace, binding["file"]) == problem.target:
                    binding["file"] = workspace.show(new)
                    rewriter.count += 1
    if store:
        save_store(draft, store)
