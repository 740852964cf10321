"""Run a real coding agent against a model that follows a script, and print what the model was sent.

Start it in a new network namespace, as `unshare --net --map-root-user` makes one. It serves the
model on loopback there, so the agent can reach nothing else.

    scripted_model.py AGENT HOME STEPS

STEPS is a JSON list. `{"run": COMMAND}` is a shell command, and `{"edit": [PATH, OLD, NEW]}` uses
the agent's own tool for edits. After the last step, the model only ever says that it is done.
"""

import json
import os
import socket
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

PROMPT = "Do the task."
KEY = "dummy-key"


def claude_call(step):
    if "run" in step:
        return "Bash", {"command": step["run"]}
    if "read" in step:
        return "Read", {"file_path": os.path.abspath(step["read"])}
    path, old, new = step["edit"]
    return "Edit", {"file_path": os.path.abspath(path), "old_string": old, "new_string": new}


def codex_call(step):
    if "run" in step:
        return "exec_command", {"cmd": step["run"]}
    path, old, new = step["edit"]
    return (
        "apply_patch",
        f"*** Begin Patch\n*** Update File: {path}\n@@\n-{old}\n+{new}\n*** End Patch\n",
    )


def gemini_call(step):
    if "run" in step:
        return "run_shell_command", {"command": step["run"]}
    path, old, new = step["edit"]
    return "replace", {
        "file_path": path,
        "instruction": "Edit.",
        "old_string": old,
        "new_string": new,
    }


def copilot_call(step):
    if "run" in step:
        return "bash", {"command": step["run"], "description": "Run."}
    path, old, new = step["edit"]
    return "edit", {"path": os.path.abspath(path), "old_str": old, "new_str": new}


def anthropic_events(call, number):
    block, reason = {"type": "text", "text": ""}, "end_turn"
    delta = {"type": "text_delta", "text": "Done."}
    if call:
        block, reason = (
            {"type": "tool_use", "id": f"toolu_{number}", "name": call[0], "input": {}},
            "tool_use",
        )
        delta = {"type": "input_json_delta", "partial_json": json.dumps(call[1])}
    usage = {"input_tokens": 1, "output_tokens": 1}
    message = {
        "id": f"msg_{number}",
        "type": "message",
        "role": "assistant",
        "model": "scripted",
        "content": [],
        "usage": usage,
    }
    return [
        {"type": "message_start", "message": message},
        {"type": "content_block_start", "index": 0, "content_block": block},
        {"type": "content_block_delta", "index": 0, "delta": delta},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": reason}, "usage": usage},
        {"type": "message_stop"},
    ]


def responses_events(call, number):
    item = {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "output_text", "text": "Done."}],
    }
    if call and isinstance(call[1], str):
        item = {
            "type": "custom_tool_call",
            "call_id": f"call_{number}",
            "name": call[0],
            "input": call[1],
        }
    elif call:
        item = {
            "type": "function_call",
            "call_id": f"call_{number}",
            "name": call[0],
            "arguments": json.dumps(call[1]),
        }
    response = {"id": f"resp_{number}"}
    return [
        {"type": "response.created", "response": response},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    ]


def gemini_events(call, _number):
    part = {"functionCall": {"name": call[0], "args": call[1]}} if call else {"text": "Done."}
    return [
        {"candidates": [{"content": {"role": "model", "parts": [part]}, "finishReason": "STOP"}]}
    ]


# For each agent: how a step becomes a call of its tool, and how a call is streamed to it.
DIALECTS = {
    "claude": (claude_call, anthropic_events),
    "codex": (codex_call, responses_events),
    "gemini": (gemini_call, gemini_events),
    "copilot": (copilot_call, anthropic_events),
}


def launch(agent, home, url):
    """Give the agent's command line and its variables, and write the settings that it needs."""
    if agent == "claude":
        variables = {
            "ANTHROPIC_BASE_URL": url,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }
        return ["claude", "-p", PROMPT, "--allowedTools", "Bash,Edit,Read"], variables
    if agent == "codex":
        (home / ".codex").mkdir()
        (home / ".codex/config.toml").write_text(
            'model = "gpt-5.5"\nmodel_provider = "scripted"\n'
            f'[model_providers.scripted]\nname = "scripted"\nbase_url = "{url}/v1"\nenv_key = "SCRIPTED_KEY"\n'
            f'[projects.{json.dumps(os.getcwd())}]\ntrust_level = "trusted"\n'
        )
        # A person trusts the hooks in `/hooks`. A run without a terminal has this flag for it.
        options = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        return ["codex", "exec", *options, PROMPT], {"SCRIPTED_KEY": KEY}
    if agent == "gemini":
        (home / ".gemini").mkdir()
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        (home / ".gemini/settings.json").write_text(json.dumps(settings))
        variables = {
            "GOOGLE_GEMINI_BASE_URL": url,
            "GEMINI_API_KEY": KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
        }
        return ["gemini", "--yolo", "--model", "gemini-2.5-flash", "-p", PROMPT], variables
    variables = {
        "COPILOT_PROVIDER_BASE_URL": url,
        "COPILOT_PROVIDER_TYPE": "anthropic",
        "COPILOT_PROVIDER_API_KEY": KEY,
        "COPILOT_MODEL": "claude-sonnet-4.5",
        "COPILOT_OFFLINE": "true",
        "COPILOT_ALLOW_ALL": "true",
    }
    return ["copilot", "-p", PROMPT], variables


def serve(agent, steps, turns):
    """Start the model, which adds the body of each request that offers tools to `turns`."""
    make_call, make_events = DIALECTS[agent]

    class Model(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"])).decode()
            call = None
            # An agent also asks for titles and the like, with no tools.
            if json.loads(body).get("tools"):
                turns.append(body)
                if steps:
                    call = make_call(steps.pop(0))
            self.send_response(200)
            self.send_header("Content-Type", "text/event-stream")
            self.end_headers()
            for event in make_events(call, len(turns)):
                name = f"event: {event['type']}\n" if "type" in event else ""
                self.wfile.write(f"{name}data: {json.dumps(event)}\n\n".encode())

        def log_message(self, *_arguments):
            pass

    server = ThreadingHTTPServer(("127.0.0.1", 0), Model)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://127.0.0.1:{server.server_port}"


def main(agent, home, steps):
    assert [name for _, name in socket.if_nameindex()] == ["lo"], (
        "run this in a new network namespace"
    )
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    if agent == "claude":
        # It edits no file that it has not read.
        steps = [{"read": step["edit"][0]} for step in steps if "edit" in step] + steps
    step_count, turns = len(steps), []
    command, variables = launch(agent, home, serve(agent, steps, turns))
    identity = {
        name: value
        for name, value in os.environ.items()
        if name.startswith(("GIT_AUTHOR", "GIT_COMMITTER"))
    }
    variables |= identity | {"HOME": str(home), "PATH": os.environ["PATH"], "SHELL": "/bin/bash"}
    done = subprocess.run(
        command,
        env=variables,
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=120,
    )
    print(
        json.dumps(
            {
                "status": done.returncode,
                "output": done.stdout + done.stderr,
                "after_steps": turns[step_count:],
            }
        )
    )


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]), json.loads(sys.argv[3]))
