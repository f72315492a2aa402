"""An engine under measurement. Ours and its peer are driven alike, over UCI."""

import re
import subprocess
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from time import perf_counter, sleep

from notation import Board, Variant, get_variant

from ..engines import open_engine
from ..errors import EngineError, MissingVariantError
from ..players.spec import EngineSpec

HASH_MEGABYTES = 16
_OPTIONS = {"Hash": HASH_MEGABYTES, "Use_Table": False, "OwnBook": False}
_PATIENCE = 120
_THINK_BEFORE_STOP = 0.03
_NODES = re.compile(r" nodes (\d+)")


class Subject:
    """A running engine. All times are taken here, so that neither engine's own clock counts."""

    def __init__(self, spec: EngineSpec, variant: Variant) -> None:
        try:
            self._open(spec, variant)
        except MissingVariantError:  # Its speed does not depend on how it counts repetitions.
            self._open(spec, get_variant(variant.common_name))

    def close(self) -> None:
        self._engine.close()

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
        self._use_threads(threads)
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
        self._use_threads(1)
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

    def _open(self, spec: EngineSpec, variant: Variant) -> None:
        started = perf_counter()
        engine = self._engine = open_engine(replace(spec, protocol="uci"), variant)
        usual = {name: value for name, value in _OPTIONS.items() if engine.has_option(name)}
        engine.configure({**usual, **spec.options})
        self.start_up_seconds = perf_counter() - started
        assert engine.connection
        self.name, self._pipes = engine.name, engine.connection

    def _use_threads(self, count: int) -> None:
        if self._engine.has_option("Threads"):
            self._engine.configure({"Threads": count})

    def _set_up(self, board: Board) -> None:
        self._ask(f"ucinewgame\nposition fen {board.fen()}\nisready", "readyok")

    def _ask(self, command: str, *answers: str, extra: float = 0) -> list[str]:
        self._pipes.send(command)
        lines = []
        for line in self._pipes.lines_within(_PATIENCE + extra):
            lines.append(line)
            if line.startswith(answers):
                return lines
        raise EngineError(f"{self.name} did not answer `{command.splitlines()[-1]}`")
