#!/usr/bin/env bash
# Installs mnemo into an environment of its own. The job's PATH and Python are left as they are.
set -euo pipefail

environment="$RUNNER_TEMP/mnemo-environment"
source_tree="$GITHUB_ACTION_PATH/.."
newest=99 wanted="3.11 or later"
if [[ "$MNEMO_LANGUAGES" == true ]]; then
    source_tree+="[languages]"
    # On a later Python, pip would leave the grammars out without a word.
    newest=12 wanted="3.11 or 3.12 for the extra grammars"
fi

for python in python3 python python3.1{2,1,3,4} "${RUNNER_TOOL_CACHE:-}"/Python/3.1[1-9]*/*/{bin/python,python.exe}; do
    if "$python" -I -c "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $newest))" 2>/dev/null; then
        "$python" -I -m venv "$environment"
        scripts="$environment/bin"
        [[ -d "$scripts" ]] || scripts="$environment/Scripts"
        exec "$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$source_tree"
    fi
done
echo "::error::mnemo needs Python $wanted; add actions/setup-python before this step"
exit 2
