"""How soon the language server answers a keystroke, and whether its memory grows."""

import json
import statistics
import subprocess
import time
from pathlib import Path
from typing import Any

from benchmark import workspaces

_UNCOMMITTED_DOCS = 300
_EDITS = 5000


class _Client:
    """The least of an editor that can talk to a language server."""

    def __init__(self, command: list[str], folder: Path) -> None:
        pipe = subprocess.PIPE
        self.process = subprocess.Popen(command, cwd=folder, stdin=pipe, stdout=pipe)
        assert self.process.stdin and self.process.stdout
        self._requests, self._answers = self.process.stdin, self.process.stdout

    def send(self, method: str, params: object, **more: object) -> None:
        """Send one JSON-RPC message. With an `id` in `more`, it is a request."""
        body = json.dumps({"jsonrpc": "2.0", "method": method, "params": params, **more}).encode()
        self._requests.write(b"Content-Length: %d\r\n\r\n%s" % (len(body), body))
        self._requests.flush()

    def receive(self) -> Any:
        """Wait for the server's next message, and return its JSON."""
        headers = b"".join(iter(self._answers.readline, b"\r\n")).split()
        length = int(headers[headers.index(b"Content-Length:") + 1])
        return json.loads(self._answers.read(length))

    def await_diagnostics(self, version: int) -> None:
        """Read messages until the diagnostics for this version of the text have come."""
        while self.receive().get("params", {}).get("version") != version:
            pass

    def megabytes(self) -> float:
        """Return the server's resident memory."""
        return int(subprocess.check_output(["ps", "-o", "rss=", str(self.process.pid)])) / 1e3


def type_into_a_doc(scratch: Path, tools: Path) -> tuple[float, list[float]]:
    """Edit a doc many times, and time how soon the language server answers each edit.

    Return the 95th percentile in seconds, and the megabytes in use after each thousand edits.
    """
    folder = workspaces.workspace(scratch / "edited", 2000)
    for number in range(1, _UNCOMMITTED_DOCS + 1):
        path = folder / workspaces.doc_path(number)
        path.write_text(path.read_text("utf-8") + "\nAs §3 says.\n", "utf-8")
    client = _Client([str(tools / "mnemo"), "lsp"], folder)
    client.send("initialize", {"capabilities": {}, "rootUri": folder.as_uri()}, id=1)
    client.receive()
    client.send("initialized", {})
    uri, text = path.as_uri(), path.read_text("utf-8")
    opened = {"uri": uri, "languageId": "markdown", "version": 0, "text": text}
    client.send("textDocument/didOpen", {"textDocument": opened})
    client.await_diagnostics(0)
    times, memory = [], []
    for version in range(1, _EDITS + 1):
        start = time.perf_counter()
        edit = [{"text": f"{text}\nStep {version} follows §{version % 25 + 1}.\n"}]
        changed = {"textDocument": {"uri": uri, "version": version}, "contentChanges": edit}
        client.send("textDocument/didChange", changed)
        client.await_diagnostics(version)
        times.append(time.perf_counter() - start)
        if version % 1000 == 0:
            memory.append(client.megabytes())
    client.process.kill()
    return statistics.quantiles(times, n=20)[-1], memory
