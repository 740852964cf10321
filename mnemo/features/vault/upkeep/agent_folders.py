"""Where coding agents keep their files about a project."""

import os
import re


def claude_home() -> str:
    return os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"


def project_folder(home: str, project: str) -> str:
    """Return an agent's folder for a project: `HOME/projects/-src-my-app` for `/src/my_app`."""
    name = re.sub(r"[^A-Za-z0-9]", "-", os.path.realpath(project))
    return os.path.join(os.path.expanduser(home), "projects", name)
