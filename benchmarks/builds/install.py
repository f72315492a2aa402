"""The time of `pip install .` in a fresh clone and environment, as a ratio to the first revision's.

python -m benchmarks.builds.install f9f2a67 HEAD --keep build/installs
"""

import os
import subprocess
import tempfile
import time
import venv
from pathlib import Path

import click


def install(revision: str, folder: Path) -> tuple[float, float]:
    """The seconds on the wall, and of CPU."""
    source = folder / "source"
    subprocess.run(["git", "clone", "--quiet", "--no-checkout", ".", source], check=True)
    commit = subprocess.check_output(["git", "rev-parse", revision], text=True).strip()
    subprocess.run(["git", "-C", source, "checkout", "--quiet", "--detach", commit], check=True)
    venv.create(folder, with_pip=True)
    pip = folder / "bin/pip", "install", "--quiet", "--no-cache-dir", "--disable-pip-version-check"
    started, before = time.perf_counter(), os.times()
    subprocess.run([*pip, source], check=True)
    after = os.times()
    used = after.children_user + after.children_system
    return time.perf_counter() - started, used - before.children_user - before.children_system


@click.command()
@click.argument("revisions", nargs=-1, required=True)
@click.option("--keep", type=Path, help="A new folder for the environments, named 1, 2 and so on.")
def main(revisions: tuple[str, ...], keep: Path | None) -> None:
    with tempfile.TemporaryDirectory() as temporary:
        first = None
        for number, revision in enumerate(revisions, 1):
            wall, cpu = install(revision, (keep or Path(temporary)).absolute() / str(number))
            first = first or wall
            click.echo(f"{wall:.1f} s, ratio {wall / first:.2f}; {cpu:.1f} s of CPU: {revision}")


if __name__ == "__main__":
    main()
