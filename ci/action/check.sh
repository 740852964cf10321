#!/usr/bin/env bash
# Runs the check. Inputs come through the environment, and mnemo reads the event file itself.
set -euo pipefail

scripts="$RUNNER_TEMP/mnemo-environment/bin"
[[ -d "$scripts" ]] || scripts="$RUNNER_TEMP/mnemo-environment/Scripts"
mnemo=("$scripts/python" -I -m mnemo)
check=("${mnemo[@]}" check --workspace "$MNEMO_WORKSPACE" --ci --fetch)
[[ "$MNEMO_ALL" == true ]] && check+=(--all)

# In a container job, another user owns the checkout, and the trust that actions/checkout gave it
# is gone. Some versions of git take `safe.directory` only from a file, so this step gets a home.
workspace="$(cd "$MNEMO_WORKSPACE" && pwd -P)"
if ! git -C "$workspace" rev-parse --git-dir >/dev/null 2>&1; then
    top="$workspace"
    while [[ ! -e "$top/.git" && "$top" != / ]]; do top="$(dirname "$top")"; done
    own_home="$RUNNER_TEMP/mnemo-home"
    mkdir -p "$own_home"
    rm -f "$own_home/.gitconfig"
    git config --file "$own_home/.gitconfig" include.path "${GIT_CONFIG_GLOBAL:-${HOME:-}/.gitconfig}"
    git config --file "$own_home/.gitconfig" safe.directory "$top"
    export HOME="$own_home"
    unset GIT_CONFIG_GLOBAL
fi

# A second Authorization header would be refused, so add one only if the checkout left none.
header="http.${GITHUB_SERVER_URL:-https://github.com}/.extraheader"
if [[ -n "$MNEMO_TOKEN" ]] && ! git -C "$workspace" config --get "$header" >/dev/null; then
    count="${GIT_CONFIG_COUNT:-0}"
    credentials="$(printf 'x-access-token:%s' "$MNEMO_TOKEN" | base64 | tr -d '\n')"
    export "GIT_CONFIG_KEY_$count=$header" "GIT_CONFIG_VALUE_$count=AUTHORIZATION: basic $credentials"
    export GIT_CONFIG_COUNT=$((count + 1))
fi

# The cache is kept outside the checkout, whose git directory each run makes anew.
kept="$RUNNER_TEMP/mnemo-cache"
cache="$(cd "$workspace" && cd "$(git rev-parse --git-common-dir)" && pwd)/mnemo"
mkdir -p "$kept" "$cache"
cp "$kept"/cache-*.sqlite "$cache" 2>/dev/null || true
trap 'cp "$cache"/cache-*.sqlite "$kept" 2>/dev/null || true' EXIT

if [[ -n "$MNEMO_SARIF" ]]; then
    [[ "$MNEMO_SARIF" == /* || "$MNEMO_SARIF" == ?:* ]] || MNEMO_SARIF="$PWD/$MNEMO_SARIF"
    status=0
    # Code scanning closes each alert that an upload lacks, so this one has the inherited too.
    "${check[@]}" --all --format sarif --output "$MNEMO_SARIF" || status=$?
    ((status <= 1)) || exit "$status"
fi
status=0
"${check[@]}" --format github || status=$?
# The docs to reread go to the step summary. They are no verdict, so they never fail the job.
((status > 1)) || "${mnemo[@]}" affected --workspace "$MNEMO_WORKSPACE" --ci >/dev/null || true
exit "$status"
