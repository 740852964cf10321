"""The findings in one file."""

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Verdict
from mnemo.core.engine.sides import ConfiguredSnapshot, with_config
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.formats import doc_format


def validate_file(gate: Gate, written: str) -> Report:
    """Return the findings in the file that a command's argument names.

    A doc that the configuration leaves out is checked as if it were one of the workspace's.
    """
    question = gate.uncommitted()
    side = question.after
    path = gate.file_argument(side.snapshot, gate.start, written)
    if not side.scope.roles(path):
        if not doc_format(path):
            hint = "add it to `workspace.docs` or `code_refs.paths`"
            raise MnemoError(f"no rule reads {written}", hint)
        side = _with_doc(gate, side, path)

    def report_on_file(verdict: Verdict) -> Report:
        listed = [judged for judged in verdict.listed if judged.problem.place.path == path]
        report = present(verdict._replace(listed=listed, notices=[]), gate.notices)
        return report._replace(coverage=side.scope.show(path))

    return gate.with_verdict(question._replace(after=side), report_on_file)


def _with_doc(gate: Gate, side: ConfiguredSnapshot, path: str) -> ConfiguredSnapshot:
    """Return the same files under a configuration that lists one more doc and excludes nothing."""
    inputs = side.config.inputs
    docs = inputs.files.docs or ()
    files = inputs.files.replace(docs=(*docs, path), exclude=())
    config = side.config._replace(inputs=inputs._replace(files=files), source=b"", is_own=False)
    return with_config(gate.loader, side.snapshot, config)
