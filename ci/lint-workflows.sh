#!/usr/bin/env bash
# Runs actionlint and shellcheck, installing those that are missing.
set -euo pipefail
tools="$PWD/.venv/tools"
export PATH="$PATH:$tools/bin"

if ! command -v actionlint >/dev/null || ! command -v shellcheck >/dev/null; then
    if command -v micromamba >/dev/null; then
        micromamba create --quiet --yes --prefix "$tools" --channel conda-forge actionlint shellcheck
    elif command -v go >/dev/null && command -v shellcheck >/dev/null; then
        GOBIN="$tools/bin" go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
    else
        echo "install actionlint and shellcheck, or micromamba to fetch them" >&2
        exit 1
    fi
fi
actionlint
shellcheck .ci/run ci/*.sh ci/action/*.sh
