"""A bot that plays its first legal action, with a hook for a test to make it misbehave.

Each argument is EVENT=CODE. The code runs at `launch`, at `exit`, or on each message of that type,
which it sees as `message`. It may change `answer`, or set it to None for no answer.
"""

import json
import sys

hooks = dict(argument.split("=", 1) for argument in sys.argv[1:])
scope = {"games": 0}
exec("import json, os, subprocess, sys, time", scope)
exec(hooks.get("launch", ""), scope)
for line in sys.stdin:
    message = json.loads(line)
    scope.update(line=line, message=message, answer=None)
    if message["type"] == "start":
        scope.update(answer={"ready": True}, seat=message["seat"], games=scope["games"] + 1)
    elif message["type"] == "turn":
        scope.update(answer={"action": message["legal"][0]})
    exec(hooks.get("any", ""), scope)
    exec(hooks.get(message["type"], ""), scope)
    if scope["answer"] is not None:
        print(json.dumps(scope["answer"]), flush=True)
exec(hooks.get("exit", ""), scope)
