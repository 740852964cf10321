"""The findings in one file."""

from mnemo.core.engine.gate import Gate
from mnemo.core.engine.present import present
from mnemo.core.engine.question import Verdict
from mnemo.core.engine.sides import side_with
from mnemo.core.model.errors import MnemoError
from mnemo.core.model.findings import Report
from mnemo.formats import doc_format


def validate_file(gate: Gate, written: str) -> Report:
    """A Markdown file that is not a workspace doc is checked as if it were one."""
    question = gate.uncommitted()
    side, path = question.after, gate.file_argument(question.after.snapshot, gate.start, written)
    inputs = side.config.inputs
    if not side.scope.roles(path):
        if not doc_format(path):
            raise MnemoError(
                f"no rule reads {written}", "add it to `workspace.docs` or `code_refs.paths`"
            )
        widened = inputs._replace(
            files=inputs.files.replace(docs=(*(inputs.files.docs or ()), path), exclude=())
        )
        side = side_with(
            gate.loader,
            side.snapshot,
            side.config._replace(inputs=widened, source=b"", is_own=False),
        )

    def select(verdict: Verdict) -> Report:
        listed = [each for each in verdict.listed if each.problem.place.path == path]
        report = present(verdict._replace(listed=listed, notices=[]), gate.notices)
        return report._replace(coverage=side.scope.show(path))

    return gate.with_verdict(question._replace(after=side), select)
