"""Recording a federation to SQLite, and playing it back."""

from __future__ import annotations

import subprocess
import tempfile
from functools import partial

from harness import Bench, program

WANTED = 100_000


def rate(plain_attributes: int, column: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        command = [str(program("recorder")), f"{folder}/log", "300000", str(plain_attributes)]
        return float(subprocess.check_output(command).split()[column])


def recorder(bench: Bench) -> None:
    """Updates a second, with their sender and the RTI, as multiples of 100,000"""
    bench.compare(
        lambda: WANTED,
        [
            ("recorded, nine numbers in a record", partial(rate, 0, 0), 1),
            ("the same and four more attributes", partial(rate, 4, 0), 1),
            ("played back", partial(rate, 0, 1), 1),
        ],
    )


SECTIONS = [recorder]
