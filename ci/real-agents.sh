#!/usr/bin/env bash
# Runs the latest Claude Code, Codex, Gemini CLI and Copilot CLI against mnemo's hooks.
# It needs Linux, npm, `ip` and `unshare`. It is no part of .ci/run, since these change every week.
set -euo pipefail
cd "$(dirname "$0")/.."

python3 ci/environment.py
npm install --prefix .venv/agents --no-audit --no-fund --no-save \
    @anthropic-ai/claude-code @openai/codex @google/gemini-cli @github/copilot
REAL_AGENTS="$PWD/.venv/agents/node_modules/.bin" python3 ci/test.py tests/agents/test_real_agents.py
