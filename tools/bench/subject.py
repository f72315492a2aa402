"""An engine under measurement. Ours and its peer are driven alike, over UCI."""

import re
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from time import perf_counter, sleep

from notation import Board, Variant

from ..connections.pipes import Pipes
from ..engines.options import option_key
from ..errors import EngineError
from ..players.spec import EngineSpec

HASH_MEGABYTES = 16
_PATIENCE = 120
_THINK_BEFORE_STOP = 0.03
_NODES = re.compile(r" nodes (\d+)")


class Subject:
    """A running engine. All times are taken here, so that neither engine's own clock counts."""

    def __init__(self, spec: EngineSpec, variant: Variant) -> None:
        self.name = spec.label
        started = perf_counter()
        self._pipes = Pipes(spec.program())
        try:
            greeting = self._ask("uci", "uciok")
            self._introduce(greeting, variant)
            self._set("Hash", HASH_MEGABYTES)
            self._set("Use Table", "false")
            self._set("OwnBook", "false")
            for name, value in spec.options.items():
                self._set_users_option(name, value)
            self._ask("isready", "readyok")
        except BaseException:
            self._pipes.close()
            raise
        self.start_up_seconds = perf_counter() - started

    def close(self) -> None:
        self._pipes.close("quit")

    def perft(self, board: Board, depth: int) -> tuple[int, float]:
        """The leaves, and the seconds that counting them took."""
        self._set_up(board)
        started = perf_counter()
        total = self._ask(f"go perft {depth}", "Nodes searched", "bestmove")[-1]
        seconds = perf_counter() - started
        count = re.fullmatch(r"Nodes searched\s*:\s*(\d+)", total)
        if not count:
            raise EngineError(f"{self.name} does not know `go perft`")
        return int(count[1]), seconds

    def search(self, board: Board, seconds: float, threads: int = 1) -> tuple[int, float]:
        """The nodes of a search of about `seconds`, and the seconds that it did take."""
        self._set("Threads", threads)
        self._set_up(board)
        started = perf_counter()
        lines = self._ask(f"go movetime {round(seconds * 1000)}", "bestmove", extra=seconds)
        elapsed = perf_counter() - started
        counts = _NODES.findall("\n".join(lines))
        if not counts:
            raise EngineError(f"{self.name} reports no node count")
        return int(counts[-1]), elapsed

    def stop_latency(self, board: Board) -> float:
        """The seconds from `stop` to `bestmove`."""
        self._set("Threads", 1)
        self._set_up(board)
        self._pipes.send("go infinite")
        sleep(_THINK_BEFORE_STOP)
        started = perf_counter()
        self._ask("stop", "bestmove")
        return perf_counter() - started

    def megabytes(self) -> float | None:
        """Resident memory: its peak on Linux, its present size on macOS, unknown on Windows."""
        pid = self._pipes.pid
        with suppress(OSError, IndexError, ValueError, subprocess.SubprocessError):
            if sys.platform == "linux":
                status = Path(f"/proc/{pid}/status").read_text("utf-8", "replace")
                return int(status.split("VmHWM:")[1].split()[0]) / 1024
            return int(subprocess.check_output(["ps", "-o", "rss=", "-p", str(pid)])) / 1024
        return None

    def _introduce(self, greeting: list[str], variant: Variant) -> None:
        self._options = {
            match[1]: line.split()
            for line in greeting
            if (match := re.match("option name (.+?) type ", line))
        }
        names = (line.removeprefix("id name ") for line in greeting if line.startswith("id name "))
        self.name = next(names, self.name)
        offered = self._options.get("UCI_Variant", [])
        name = next((name for name in (variant.name, variant.common_name) if name in offered), None)
        if name is None:
            raise EngineError(f"{self.name} does not list {variant.common_name} in UCI_Variant")
        self._set("UCI_Variant", name)

    def _set_users_option(self, name: str, value: object) -> None:
        """Names are matched as in a match, so that `use_table` is `Use Table` too."""
        alike = {option_key(offered): offered for offered in self._options}
        offered = name if name in self._options else alike.get(option_key(name))
        if offered is None:
            raise EngineError(f"{self.name} has no option {name!r}")
        self._set(offered, value)

    def _set(self, name: str, value: object) -> None:
        if name in self._options:
            self._pipes.send(f"setoption name {name} value {value}")

    def _set_up(self, board: Board) -> None:
        self._ask(f"ucinewgame\nposition fen {board.fen()}\nisready", "readyok")

    def _ask(self, command: str, *answers: str, extra: float = 0) -> list[str]:
        self._pipes.send(command)
        deadline = perf_counter() + _PATIENCE + extra
        lines: list[str] = []
        while not (lines and lines[-1].startswith(answers)):
            line = self._pipes.read_line(deadline)
            if line is None:
                raise EngineError(f"{self.name} did not answer `{command.splitlines()[-1]}`")
            lines.append(line)
        return lines
