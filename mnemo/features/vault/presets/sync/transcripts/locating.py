"""Finding the transcript to read."""

import os
from pathlib import Path

from mnemo.core.engine.gate import Gate
from mnemo.core.model.errors import MnemoError
from mnemo.features.vault.upkeep.agent_folders import claude_home, project_folder


def transcript_in_workspace(gate: Gate, written: str) -> str:
    """Return the real path of a file that an MCP client names, which must be in the workspace."""
    if "\0" in written:
        raise MnemoError("`file` holds a NUL, which no path does")
    config = gate.with_its_config(gate.working_tree()).config
    workspace_root = os.path.realpath(os.path.join(gate.top, config.inputs.root))
    file = os.path.realpath(os.path.join(gate.top, gate.start, written))
    if not Path(file).is_relative_to(workspace_root):
        hint = "leave out `file` for this project's newest one, or run `mnemo vault transcript`"
        raise MnemoError(f"{written} is outside this workspace", hint)
    if not os.path.isfile(file):
        raise MnemoError(f"{written} is not a file")
    return file


def newest_transcript(gate: Gate) -> str:
    """Return Claude Code's newest transcript for the current folder, or else for the top one."""
    folders = []
    for project in (os.path.join(gate.top, gate.start), gate.top):
        folder = Path(project_folder(claude_home(), project))
        files = [file for file in folder.glob("*.jsonl") if _is_main_session(file)]
        if files:
            return str(max(files, key=os.path.getmtime))
        folders.append(folder)
    raise MnemoError(f"Claude Code has no transcript in {folders[0]}", "name the file")


def _is_main_session(file: Path) -> bool:
    """Tell a session's transcript from that of an agent which it started."""
    return file.is_file() and not file.name.startswith("agent-")
