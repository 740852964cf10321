"""Terminal colours, without loading click, which is a fifth of the hook's time."""

import re

_CODES = {"": "", "red": "31", "green": "32", "yellow": "33", "blue": "34", "cyan": "36"}


def styled(text: str, fg: str = "", *, bold: bool = False) -> str:
    opening = "".join(f"\x1b[{code}m" for code in (_CODES[fg], "1" * bold) if code)
    return f"{opening}{text}\x1b[0m"


def unstyled(text: str) -> str:
    return re.sub(r"\x1b\[[;?0-9]*[a-zA-Z]", "", text)
