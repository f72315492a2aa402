"""Runs the checks, and turns what goes wrong into findings."""

import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from notation import VARIANTS, Variant

from ..match import EngineError, EngineSpec
from ..match.connect import new_client
from ..match.spec import find_command, printable
from . import common, universal, xboard
from .candidate import AdviceError, Candidate, FaultError, NotApplicableError, Patience
from .checklist import Check, checks_in

CHECKS = checks_in(common, universal, xboard)
Status = Literal["pass", "warn", "fail", "skip"]

_SHOWN_LINES = 4
_LONGEST_TEXT = 300
_NOT_OFFERED = "does not offer the variant"


class Finding(NamedTuple):
    protocol: str
    variant: str
    check: str
    status: Status
    message: str
    """What was checked if it passed, else what happened."""
    exchange: Sequence[str] = ()
    """For a failure, the last lines: `< ` was sent to the engine, and `> ` heard."""


def check_engine(
    spec: EngineSpec,
    protocols: Sequence[str],
    variants: Sequence[Variant],
    patience: Patience,
    only: Sequence[str] = (),
) -> Generator[Finding, None, None]:
    """With no protocol, the one that it answers; with no variant, each board that it offers.

    `only` names the checks to run after the handshake. Raises `EngineError` if there is no program.
    """
    find_command(spec)
    checks = [each for each in CHECKS if not only or each.name in only or each is common.handshake]
    boards = [[variant] for variant in variants] or _variants_by_board()
    try:
        protocols = protocols or [new_client(spec, boards[0][0], None).spec.protocol or ""]
    except EngineError as error:
        yield Finding("", "", common.handshake.name, "fail", _short(str(error)))
        return
    for protocol in protocols:
        chosen = [each for each in checks if protocol in each.protocols]
        yield from _check_boards(replace(spec, protocol=protocol), boards, patience, chosen)


def _variants_by_board() -> list[list[Variant]]:
    """For each board, first the variant that other programs know."""
    boards: dict[str, list[Variant]] = {}
    for variant in sorted(VARIANTS.values(), key=lambda each: each.name != each.common_name):
        boards.setdefault(variant.common_name, []).append(variant)
    return list(boards.values())


def _check_boards(
    spec: EngineSpec, boards: list[list[Variant]], patience: Patience, checks: list[Check]
) -> Iterator[Finding]:
    """An engine may lack one of the two boards, unless it was asked for."""
    refusals = []
    for names in boards:
        refusal = None
        for variant in names:
            with closing(_check_variant(spec, variant, patience, checks)) as findings:
                greeting = next(findings)
                if len(names) > 1 and _NOT_OFFERED in greeting.message:
                    refusal = refusal or greeting
                    continue
                yield greeting
                if greeting.status == "fail" and _NOT_OFFERED not in greeting.message:
                    return
                yield from findings
                break
        else:
            assert refusal
            refusals.append(refusal._replace(exchange=()))
    for refusal in refusals:
        yield refusal if len(refusals) == len(boards) else refusal._replace(status="skip")


def _check_variant(
    spec: EngineSpec, variant: Variant, patience: Patience, checks: list[Check]
) -> Generator[Finding, None, None]:
    with tempfile.TemporaryDirectory(prefix="yokai-check-") as folder:
        engine = Candidate(spec, variant, patience, Path(folder, "log"))
        try:
            blocker = ""
            status: Status
            for each in checks:
                status, message = ("skip", f"{blocker} failed") if blocker else _run(each, engine)
                exchange = _last_exchange(engine.exchange()) if status == "fail" else []
                yield Finding(engine.protocol, variant.name, each.name, status, message, exchange)
                if status == "fail" and each.essential:
                    blocker = each.name
        finally:
            engine.stop()


def _run(each: Check, engine: Candidate) -> tuple[Status, str]:
    status: Status
    try:
        engine.start()
        engine.forget()
        each.run(engine)
        # An engine that dies of a check fails that check, and not the next.
        if engine.client._running:
            engine.synchronise()
        return "pass", each.claim
    except NotApplicableError as reason:
        return "skip", str(reason)
    except AdviceError as advice:
        status, message = "warn", str(advice)
    except (FaultError, EngineError) as fault:
        status, message = "fail", str(fault)
    engine.stop()
    return status, _short(message)


def _last_exchange(lines: list[str]) -> list[str]:
    """The last lines of each side, so that a talkative engine does not hide what it was asked."""
    kept = []
    for mark in "<>":
        kept += [index for index, line in enumerate(lines) if line[0] == mark][-_SHOWN_LINES:]
    return [_short(lines[index]) for index in sorted(kept)]


def _short(text: str) -> str:
    """An engine's words, fit for a terminal."""
    return printable(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")
