#!/usr/bin/env bash
# Runs the check. Inputs come through the environment, and mnemo reads the event file itself.
set -euo pipefail

scripts="$RUNNER_TEMP/mnemo-environment/bin"
[[ -d "$scripts" ]] || scripts="$RUNNER_TEMP/mnemo-environment/Scripts"
mnemo=("$scripts/python" -I -m mnemo)
check=("${mnemo[@]}" check --workspace "$MNEMO_WORKSPACE" --ci --fetch)
[[ "$MNEMO_ALL" == true ]] && check+=(--all)

# A second Authorization header would be refused, so add one only if the checkout left none.
header="http.${GITHUB_SERVER_URL:-https://github.com}/.extraheader"
if [[ -n "$MNEMO_TOKEN" ]] && ! git -C "$MNEMO_WORKSPACE" config --get "$header" >/dev/null; then
    count="${GIT_CONFIG_COUNT:-0}"
    credentials="$(printf 'x-access-token:%s' "$MNEMO_TOKEN" | base64 | tr -d '\n')"
    export "GIT_CONFIG_KEY_$count=$header" "GIT_CONFIG_VALUE_$count=AUTHORIZATION: basic $credentials"
    export GIT_CONFIG_COUNT=$((count + 1))
fi

# The cache is kept outside the checkout, whose git directory each run makes anew.
kept="$RUNNER_TEMP/mnemo-cache"
cache="$(git -C "$MNEMO_WORKSPACE" rev-parse --path-format=absolute --git-common-dir)/mnemo"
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
