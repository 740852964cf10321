"""The command line."""

import contextlib
import gc
import os
import sys
from typing import NoReturn

from mnemo.core.model.errors import MnemoError, RefusedError
from mnemo.frontend.output import complain, deliver, say

REJECTED, CANNOT_CHECK, INTERNAL_ERROR, INTERRUPTED = 1, 2, 3, 130


def main() -> NoReturn:
    if sys.getfilesystemencoding() != "utf-8":
        # Git's paths are UTF-8, and under a legacy locale Python could not open them.
        options = ("-X", "utf8", "-P", "-m", "mnemo")
        os.execv(sys.executable, [sys.executable, *options, *sys.argv[1:]])
    # Facts are many, small and acyclic; looking for cycles among them is a tenth of a cold run.
    gc.set_threshold(200_000, 50, 100)
    for name in ("stdin", "stdout", "stderr"):
        if getattr(sys, name) is None:
            # It was closed, and the next file to be opened would take its number.
            setattr(sys, name, open(os.devnull, "r+", encoding="utf-8"))  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if hasattr(stream, "reconfigure"):
            # Windows would add a CR to each line of a diff, which then no longer applies.
            stream.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    status = run(sys.argv[1:])
    with contextlib.suppress(OSError):
        sys.stdout.flush()
        sys.stderr.flush()
    # Everything is closed by now, and freeing each object in turn would only delay the commit.
    os._exit(status)


def run(arguments: list[str]) -> int:
    try:
        return _as_hook(arguments) if _is_hook(arguments) else _parsed(arguments)
    except RefusedError as error:
        if error.report:
            from mnemo.frontend.rendering.text import render_first

            say(render_first(error.report.findings), err=True, end="")
        complain(f"refused: {error}; nothing was changed", error.hint)
        return REJECTED
    except MnemoError as error:
        complain(str(error), error.hint)
        return CANNOT_CHECK
    except KeyboardInterrupt:
        return INTERRUPTED
    except MemoryError as error:
        # The traceback holds on to all that filled the memory.
        error.__traceback__ = error.__context__ = None
        complain(
            "out of memory", "allow the process more, or list huge files in `workspace.exclude`"
        )
        return CANNOT_CHECK
    except SystemExit:
        raise
    # A panic in the Markdown parser is not an `Exception`, and must not exit as a reject does.
    except BaseException as error:
        if "--debug" in arguments or os.environ.get("MNEMO_DEBUG"):
            import traceback

            traceback.print_exc()
        complain(f"internal error: {type(error).__name__}: {error} (--debug shows the traceback)")
        return INTERNAL_ERROR


def _is_hook(arguments: list[str]) -> bool:
    """What the hooks run needs no parser, and loading one is a fifth of a commit's time."""
    names_folder = len(arguments) == 3 and arguments[1] == "--workspace"
    is_plain = len(arguments) == 1 or (names_folder and os.path.isdir(arguments[2]))
    return is_plain and arguments[0] == "check"


def _as_hook(arguments: list[str]) -> int:
    from mnemo.core.engine.ranges import hook_question
    from mnemo.features import FEATURES
    from mnemo.frontend.session import open_gate_with

    for folder in arguments[2:]:
        os.chdir(folder)
    with open_gate_with(FEATURES) as gate:
        return deliver(gate, gate.report(hook_question(gate)))


def _parsed(arguments: list[str]) -> int:
    import click

    from mnemo.cli.group import cli

    try:
        return int(cli.main(arguments, prog_name="mnemo", standalone_mode=False) or 0)
    except click.ClickException as error:
        error.show()
        # An agent takes status 2 as an order to go on working.
        return REJECTED if "agent-hook" in arguments else CANNOT_CHECK
    except click.Abort:
        return INTERRUPTED
