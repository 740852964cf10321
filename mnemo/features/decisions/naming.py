"""How decisions and their folders are named."""

import re
from string import ascii_lowercase

from mnemo.core.index.workspace import Workspace
from mnemo.features.decisions.names import DECISIONS
from mnemo.features.decisions.scope import decision_label
from mnemo.prose.references import decision_id

# Such as `adr`, `.adrs`, `architecture-decisions` or `decision_log`.
DECISION_FOLDER = re.compile(
    r"(?i)[._]?(?:[a-z]+[-_])?(?:adrs?|decisions?(?:[-_](?:records?|log))?)"
)
_YEAR_MONTH_DAY = r"(?:19|20)[0-9]{2}(?:0[1-9]|1[0-2])[0-3][0-9]"


def is_date(number: str) -> bool:
    """Tell whether a decision's number is a day, as in Log4brains' `20240131-title.md`."""
    return bool(re.fullmatch(_YEAR_MONTH_DAY, number))


def is_template(number: str) -> bool:
    """Tell whether a decision's number is 0, which by custom is that of `0000-template.md`."""
    return not number.strip("0")


def decision_name(workspace: Workspace, number: str) -> str:
    """Give `ADR-0007` for `7`, padded as the decision's own file is, if there is one."""
    if defining_files := workspace.files_defining(DECISIONS, number):
        return decision_label(workspace.scope, defining_files[0].path)
    return f"{workspace.scope.code_syntax.decision_prefix}-{number}"


def number_in(workspace: Workspace, name: str) -> str:
    """Give `7` for a name such as `ADR 007`, or empty if it is no decision's name."""
    prefix = workspace.scope.code_syntax.decision_prefix
    if not prefix:
        return ""
    if match := re.fullmatch(rf"{re.escape(prefix)}[ -]*([0-9]+[a-z]?)", name):
        return decision_id(match[1])
    return ""


def padded_like(number: str, model: str) -> str:
    """Pad a number with zeros in the style of `model`: `12` and `0007` give `0012`.

    A `model` such as `7` shows no padding, so `0012` gives `12`. One such as `1234` may be padded,
    so a `number` that is just as wide keeps its zeros.
    """
    bare = decision_id(number)
    width = _digit_count(model)
    if not model.startswith("0") and width != _digit_count(number):
        return bare
    # The letter of `7a` is not one of the digits.
    if bare[-1].isalpha():
        width += 1
    return bare.zfill(width)


def _digit_count(number: str) -> int:
    """Give the length of a number without the letter that may end it: 4 for `0007a`."""
    return len(number.rstrip(ascii_lowercase))
