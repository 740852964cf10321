"""One run of an agent's hook: an event comes on standard input, and JSON goes out."""

import json
import os
import sys

from mnemo.agents import answering
from mnemo.agents.events import Event, Json, Moment, Reply, as_answer, read_event
from mnemo.agents.locating import workspace_folder
from mnemo.agents.session import Session
from mnemo.core.engine.gate import Gate
from mnemo.features import FEATURES
from mnemo.frontend.output import say
from mnemo.frontend.rendering.data import plain
from mnemo.frontend.rendering.escape import encodable
from mnemo.setup.hooks.known_agents import AGENTS, hook_command


def answer_hook(named_agent: str, workspace: str) -> None:
    """Answer the event on standard input. `workspace` is from the repository's top, or ""."""
    answer: Json
    try:
        event = read_event(json.loads(sys.stdin.buffer.read()), named_agent)
        answer = as_answer(event, _reply(event, named_agent, workspace))
    except Exception as error:
        # The user must hear of it, and the agent must not be held up by it.
        cause = "; ".join(filter(None, (str(error), getattr(error, "hint", ""))))
        answer = {"systemMessage": f"mnemo could not check the edits: {cause}"}
    if "systemMessage" in answer:
        # Not every agent shows that field, so it also goes where a hook's log would have it.
        say(encodable(answer["systemMessage"]), err=True)
    say(json.dumps(plain(answer)))


def _reply(event: Event, named_agent: str, workspace: str) -> Reply:
    if event.moment is None:
        return Reply()
    with Gate(FEATURES, workspace_folder(event.folders, workspace), parallel=True) as gate:
        if event.agent != named_agent and _has_own_hook(gate, event.agent, workspace):
            # It runs both hooks for one event, and is to hear of each thing once.
            return Reply()
        session = Session(gate, event.session, workspace)
        if session.is_new:
            session.save()
        if event.moment == Moment.START:
            return answering.at_start(gate, session)
        if event.moment == Moment.AFTER_EDIT:
            return answering.after_edit(gate, session, event)
        return answering.at_stop(gate, session, event)


def _has_own_hook(gate: Gate, agent: str, workspace: str) -> bool:
    """Tell whether the agent's own settings hold the hook that `install-hooks` writes."""
    command = json.dumps(hook_command(agent, workspace), ensure_ascii=False)
    try:
        with open(os.path.join(gate.top, AGENTS[agent].settings), "rb") as file:
            return command.encode() in file.read()
    except OSError:
        return False
