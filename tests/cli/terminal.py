"""A pseudo-terminal for the commands of a shell."""

import contextlib
import os
import pty
import select
import termios

from .shell import PATIENCE


class Terminal:
    def __init__(self, shell):
        self.shell = shell
        self.screen, self.device = pty.openpty()
        termios.tcsetwinsize(self.device, (24, 80))

    @contextlib.contextmanager
    def start(self, script):
        with self.shell.start(
            script, stdin=self.device, stdout=self.device, stderr=self.device
        ) as process:
            yield process

    def read_until(self, mark: str) -> str:
        """Waits for something to be shown, even if the mark is empty."""
        shown = b""
        while not shown or mark.encode() not in shown:
            assert select.select([self.screen], [], [], PATIENCE)[0], shown
            shown += os.read(self.screen, 1 << 16)
        return shown.decode().replace("\r\n", "\n")

    def run(self, script: str) -> tuple[int, str]:
        """The exit status, and all that was shown."""
        with self.start(f"trap 'printf THE-END' EXIT; {script}") as process:
            shown = self.read_until("THE-END")
            return process.wait(PATIENCE), shown.removesuffix("THE-END")
