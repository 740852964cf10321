"""The findings in one file."""

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Verdict
from mnemo.core.engine.sides import ConfiguredSnapshot, with_config
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.formats import doc_format


def validate_file(gate: Gate, written: str) -> Report:
    """Return the findings in one file, whose path as typed on the command line is `written`.

    A doc that the configuration leaves out is checked as if it were one of the workspace's.
    """
    question = gate.uncommitted()
    tree = question.after
    path = gate.file_argument(tree.snapshot, gate.start, written)
    # A file with no roles is one that the configuration does not cover.
    if not tree.scope.roles(path):
        if not doc_format(path):
            hint = "add it to `workspace.docs` or `code_refs.paths`"
            raise MnemoError(f"no rule reads {written}", hint)
        tree = _with_doc(gate, tree, path)

    def report_on_file(verdict: Verdict) -> Report:
        """Report only the problems in `path`, and name that file as what was checked."""
        listed = [judged for judged in verdict.listed if judged.problem.place.path == path]
        report = present(verdict._replace(listed=listed, notices=[]), gate.notices)
        return report._replace(coverage=tree.scope.show(path))

    return gate.with_verdict(question._replace(after=tree), report_on_file)


def _with_doc(gate: Gate, tree: ConfiguredSnapshot, path: str) -> ConfiguredSnapshot:
    """Reconfigure `tree` so that `path`, a doc that its settings leave out, can be checked.

    The doc is added to the list. Any `exclude` pattern might match it, so all are dropped; the
    caller reports on this one file only.
    """
    inputs = tree.config.inputs
    docs = inputs.files.docs or ()
    files = inputs.files.replace(docs=(*docs, path), exclude=())
    # These are not the repository's real settings, so they have no source text, and `is_own=False`
    # keeps the rules from checking them.
    config = tree.config._replace(inputs=inputs._replace(files=files), source=b"", is_own=False)
    return with_config(gate.loader, tree.snapshot, config)
