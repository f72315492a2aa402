"""Talking to the engine: through pipes to the real program, or within the test's process."""

import queue
import sys

import pexpect
from pexpect.popen_spawn import PopenSpawn

ENGINE = [sys.executable, "-m", "usi_engine"]
# Only a hang takes this long, even on a loaded machine.
PATIENCE = 30


class Conversation:
    """Subclasses supply `send` and `read`."""

    def until(self, *prefixes):
        """The lines up to and including the first that starts with one of `prefixes`."""
        lines = [self.read()]
        while not lines[-1].startswith(prefixes):
            lines.append(self.read())
        return lines

    def sync(self, *commands):
        """What a USI or UCI engine says to `commands` before it is ready again."""
        self.send(*commands, "isready")
        return self.until("readyok")[:-1]

    def ping(self, *commands):
        """What an XBoard engine says to `commands` before it answers a ping."""
        self.send(*commands, "ping 77")
        return self.until("pong 77")[:-1]

    def answer(self, *commands):
        """The lines up to the answer to a `go` among `commands`."""
        self.send(*commands)
        return self.until("bestmove", "checkmate")

    def best(self, *commands):
        """The word after `bestmove`."""
        return self.answer(*commands)[-1].split()[1]


class Process(Conversation):
    """The real program. Its standard error is read along with its output."""

    def __init__(self, **arguments):
        self.child = PopenSpawn(ENGINE, timeout=PATIENCE, **arguments)
        self.child.delayafterread = 0.001

    def send(self, *lines):
        self.child.send("".join(f"{line}\n" for line in lines).encode())

    def read(self):
        self.child.expect_exact(b"\n")
        return self.child.before.decode().rstrip("\r")

    def rest(self):
        """What it says before it exits, which must be with success."""
        self.child.expect(pexpect.EOF)
        assert self.child.wait() == 0
        return self.child.before.decode().splitlines()

    def close(self):
        self.child.proc.kill()
        self.child.proc.wait()
        self.child.proc.stdin.close()


class InProcess(Conversation):
    """The same protocols without the pipes, which is quicker and lets a test look inside."""

    def __init__(self):
        from usi_engine.protocols.dispatcher import Dispatcher

        self.output = queue.SimpleQueue()
        self.dispatcher = Dispatcher(self._receive)

    def _receive(self, text):
        for line in text.split("\n"):
            self.output.put(line)

    def send(self, *lines):
        for line in lines:
            self.dispatcher.handle(line)

    def read(self):
        return self.output.get(timeout=PATIENCE)

    def close(self):
        self.dispatcher.handle("quit")


def field(line, name, width=1):
    """The `width` words after `name` in an `info` line."""
    words = line.split(" ")
    start = words.index(name) + 1
    return " ".join(words[start : start + width])


def principal_variation(line):
    return line.split(" pv ")[1].split(" ")
