"""Runs the checks, and turns what goes wrong into findings."""

import tempfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Literal, NamedTuple

from notation import VARIANTS, Variant

from ..engines import EngineError, EngineSpec
from ..engines.connect import new_client
from ..errors import MissingVariantError
from ..players.spec import find_command
from ..values import printable
from . import common, universal, xboard
from .candidate import AdviceError, Candidate, NotApplicableError, Patience, ViolationError
from .checklist import Check, checks_in

CHECKS = checks_in(common, universal, xboard)
Status = Literal["pass", "warn", "fail", "skip"]

_SHOWN_LINES = 4
_LONGEST_TEXT = 300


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
    only: Sequence[str],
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
                greeting, fault = next(findings)
                missing = isinstance(fault, MissingVariantError)
                if len(names) > 1 and missing:
                    refusal = refusal or greeting
                    continue
                yield greeting
                if greeting.status == "fail" and not missing:
                    return
                yield from (finding for finding, _ in findings)
                break
        else:
            assert refusal
            refusals.append(refusal._replace(exchange=()))
    for refusal in refusals:
        yield refusal if len(refusals) == len(boards) else refusal._replace(status="skip")


def _check_variant(
    spec: EngineSpec, variant: Variant, patience: Patience, checks: list[Check]
) -> Generator[tuple[Finding, Exception | None], None, None]:
    """Each finding, with the error behind it unless it is a pass."""
    with tempfile.TemporaryDirectory(prefix="yokai-check-") as folder:
        engine = Candidate(spec, variant, patience, Path(folder, "log"))
        try:
            blocker = ""
            for each in checks:
                error = NotApplicableError(f"{blocker} failed") if blocker else _run(each, engine)
                status, message = _status(error), _short(str(error or each.claim))
                exchange = _last_exchange(engine.exchange()) if status == "fail" else []
                finding = Finding(
                    engine.protocol, variant.name, each.name, status, message, exchange
                )
                yield finding, error
                if status == "fail" and each.essential:
                    blocker = each.name
        finally:
            engine.stop()


def _run(each: Check, engine: Candidate) -> Exception | None:
    try:
        engine.start()
        engine.forget()
        each.run(engine)
        # An engine that dies of a check fails that check, and not the next.
        if engine.is_started:
            engine.synchronise()
    except NotApplicableError as reason:
        return reason
    except (AdviceError, ViolationError, EngineError) as fault:
        engine.stop()
        return fault
    return None


def _status(error: Exception | None) -> Status:
    if isinstance(error, NotApplicableError):
        return "skip"
    return "warn" if isinstance(error, AdviceError) else "fail" if error else "pass"


def _last_exchange(lines: list[str]) -> list[str]:
    """The last lines of each side, so that a talkative engine does not hide what it was asked."""
    kept = []
    for mark in "<>":
        kept += [index for index, line in enumerate(lines) if line[0] == mark][-_SHOWN_LINES:]
    return [_short(lines[index]) for index in sorted(kept)]


def _short(text: str) -> str:
    """An engine's words, fit for a terminal."""
    return printable(text if len(text) <= _LONGEST_TEXT else text[:_LONGEST_TEXT] + "...")
