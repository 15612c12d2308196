"""Start a server and two clients as separate processes, and say how the game went."""

import contextlib
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

import surefoot as sf


def play() -> list[dict[str, Any]]:
    """The reports of the server and of each client. If one of them fails, the others are stopped."""
    with contextlib.ExitStack() as stack:

        def start(script: str, *arguments: str) -> subprocess.Popen[str]:
            command = [sys.executable, str(Path(__file__).with_name(script)), *arguments]
            process = stack.enter_context(subprocess.Popen(command, stdout=subprocess.PIPE, text=True))
            stack.callback(process.kill)
            return process

        server = start("server.py")
        if not (server.stdout and (port := server.stdout.readline().strip())):
            sys.exit("The server did not start.")
        processes = [server, start("client.py", port, "0"), start("client.py", port, "1")]
        while (statuses := {process.poll() for process in processes}) != {0}:
            if statuses - {0, None}:
                sys.exit("A process failed, so the game is over.")
            time.sleep(0.02)
        return [json.loads(process.communicate()[0]) for process in processes]


if __name__ == "__main__":
    sf.warm_up()  # or a process would compile kernels while the others wait for it
    server, *clients = play()
    for client in clients:
        print(f"Player {client['id']} joined with {client['coins_at_join']} coins left.")
        print(f"  Coins taken: {len(client['pickups'])}. Predictions corrected: {client['corrections']}.")
        print(f"  Everyone ends where the server has them: {client['positions'] == server['positions']}")
    for shot in server["shots"]:
        print(f"The shot hit player {shot['hit']}. Without lag compensation: {shot['plain'] or 'a miss'}.")
    print(f"The link lost {sum(report['lost'] for report in (server, *clients))} datagrams.")
