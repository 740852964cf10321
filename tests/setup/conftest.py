import shutil
import subprocess

import pytest


@pytest.fixture(scope="session")
def npm_tools(tmp_path_factory):
    if not shutil.which("npm"):
        pytest.skip("needs npm")
    folder = tmp_path_factory.mktemp("npm")
    packages = ["husky@9", "lefthook@2", "simple-git-hooks@2"]
    subprocess.run(
        ["npm", "install", "--prefix", folder, "--ignore-scripts", "--no-audit", *packages],
        cwd=folder,
        check=True,
    )
    return folder / "node_modules" / ".bin"
