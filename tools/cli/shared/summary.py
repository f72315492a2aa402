"""What `match` and `results` print at the end."""

import json
import os
import sys

import click

from ...match import Results
from ...match.console.display import print_summary, say

EXIT_FOR_DECISION = {"H1": 0, "H0": 3, None: 4}


def summarise(results: Results, report: os.PathLike[str], as_json: bool) -> None:
    path = os.path.abspath(report)
    if as_json:
        click.echo(json.dumps(results.summary() | {"report": path}, indent=2))
    else:
        print_summary(sys.stdout, results)
        say(sys.stdout, f"Report: {path}")
