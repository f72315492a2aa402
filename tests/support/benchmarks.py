"""The scripts in benchmarks/, which are not installed."""

import runpy
from pathlib import Path
from types import SimpleNamespace


def load_benchmark(name):
    script = Path(__file__).parents[2] / "benchmarks" / f"{name}.py"
    return SimpleNamespace(**runpy.run_path(str(script)))
