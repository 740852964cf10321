"""Run the tests. Any arguments go to pytest."""

import subprocess
import sys

from environment import BIN, ROOT, TEST_EXTRAS, prepare

if __name__ == "__main__":
    variables = prepare(*TEST_EXTRAS)
    command = [str(BIN / "python"), "-m", "pytest", "-q", "-n", "auto", *sys.argv[1:]]
    sys.exit(subprocess.run(command, cwd=ROOT, env=variables).returncode)
