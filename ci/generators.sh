#!/usr/bin/env bash
# Installs the site generators whose builds judge mnemo's verdicts, and fails if one is missing.
# To use them, add .venv/generators/bin to PATH. Debian's packages go where Debian puts them.
set -euo pipefail
cd "$(dirname "$0")/.."
tools="$PWD/.venv/generators"
export PATH="$tools/bin:$PATH"

from_pypi=("mkdocs==1.6.*" "pymdown-extensions==14.*" "zensical==0.1.6" "sphinx==9.*" "myst-parser==5.*")
from_npm=("vitepress@1")
from_debian=(asciidoctor hugo jekyll)

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

install_from_debian() {
    local missing=() program
    for program in "${from_debian[@]}" npm; do
        command -v "$program" >/dev/null || missing+=("$program")
    done
    if [ "${#missing[@]}" != 0 ]; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive \
            apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
    fi
}

install_from_pypi_and_npm() {
    local wanted="${from_pypi[*]} ${from_npm[*]}"
    if [ -f "$tools/installed" ] && [ "$(cat "$tools/installed")" = "$wanted" ]; then
        return
    fi
    python3 -m venv "$tools/python"
    "$tools/python/bin/python" -m pip install -qq "${from_pypi[@]}"
    npm install --prefix "$tools/node" --loglevel error --no-package-lock --no-audit --no-fund \
        --ignore-scripts "${from_npm[@]}"
    # Only these are linked, so that no other Python comes onto PATH.
    ln -sf "$tools"/python/bin/{mkdocs,zensical,sphinx-build} "$tools/bin/"
    ln -sf "$tools/node/node_modules/.bin/vitepress" "$tools/bin/"
    echo "$wanted" >"$tools/installed"
}

# Debian 12 has no mdBook, so its test is skipped where micromamba cannot fetch it.
install_mdbook() {
    if command -v mdbook >/dev/null || ! command -v micromamba >/dev/null; then
        return
    fi
    if micromamba create --quiet --yes --prefix "$tools/conda" --channel conda-forge "mdbook=0.5"; then
        ln -sf "$tools/conda/bin/mdbook" "$tools/bin/"
    fi
}

mkdir -p "$tools/bin"
install_from_debian
install_from_pypi_and_npm
install_mdbook

# A test skips a generator that is not on PATH, which must not go unnoticed.
for program in mkdocs zensical sphinx-build vitepress "${from_debian[@]}"; do
    if ! command -v "$program" >/dev/null; then
        echo "$program could not be installed" >&2
        exit 1
    fi
done
