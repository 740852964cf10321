#!/usr/bin/env bash
# Installs mnemo into an environment of its own. The job's PATH and Python are left as they are.
# With --key, it only names that environment, for the cache.
set -euo pipefail

environment="$RUNNER_TEMP/mnemo-environment"
source_tree="$(cd "$GITHUB_ACTION_PATH/.." && pwd)"
extras="" newest=99 wanted="3.11 or later"
if [[ "$MNEMO_LANGUAGES" == true ]]; then
    # On a later Python, pip would leave the grammars out without a word.
    extras="[languages]" newest=12 wanted="3.11 or 3.12 for the extra grammars"
fi

python=""
for candidate in python3 python python3.1{2,1,3,4} "${RUNNER_TOOL_CACHE:-}"/Python/3.1[1-9]*/*/{bin/python,python.exe}; do
    if "$candidate" -I -c "import sys; sys.exit(not (3, 11) <= sys.version_info[:2] <= (3, $newest))" 2>/dev/null; then
        python="$("$candidate" -I -c "import sys; print(sys.executable, end='')")"
        break
    fi
done
if [[ -z "$python" ]]; then
    echo "::error::mnemo needs Python $wanted; add actions/setup-python before this step"
    exit 2
fi

key="$("$python" -I "$GITHUB_ACTION_PATH/action/cache_key.py" "$extras" "$environment")"
if [[ "${1:-}" == --key ]]; then
    echo "key=$key" >>"$GITHUB_OUTPUT"
    exit
fi
[[ ! -f "$environment/installed-$key" ]] || exit 0

scripts="$environment/bin"
[[ "$OSTYPE" != msys && "$OSTYPE" != cygwin ]] || scripts="$environment/Scripts"
rm -rf "$environment"
if command -v uv >/dev/null; then
    # Without --no-config, the checked repository's own settings would choose what is installed.
    uv venv --quiet --no-config --no-project --python "$python" "$environment"
    uv pip install --quiet --no-config --compile-bytecode --python "$environment" "$source_tree$extras"
else
    "$python" -I -m venv "$environment"
    "$scripts/python" -I -m pip install --quiet --disable-pip-version-check "$source_tree$extras"
fi
touch "$environment/installed-$key"
