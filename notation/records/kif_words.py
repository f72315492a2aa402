"""KIF's vocabulary: headers and closing words."""

import re
import unicodedata
from typing import Literal, NamedTuple

from ..errors import quoted
from .draft import Draft
from .headers import settle_variant, variant_named
from .kif_diagram import SIDES_BY_NAME

BOARD_NAMES = {"dobutsu": "どうぶつしょうぎ", "gorogoro": "ごろごろ将棋"}
MOVES_HEADING = "手数----指手---------消費時間--"
SET_UP = "手合割"
HEADER = re.compile(r"([^:：]{1,100})[:：](.*)")
BRANCH = re.compile(r"変化\s*:\s*([0-9]{1,9})\s*手目?")
SUMMARY = re.compile(r"まで[、,\s]*[0-9〇一二三四五六七八九十百]+\s*手")
_WINNER = re.compile(r"(先手|下手|後手|上手)の?[^手]{0,6}?(勝|負|敗|(?:時間切れ|投了|反則)$)")
_DATE = re.compile(r"([0-9?]{4})/([0-9?]{2})/([0-9?]{2})(?:\(.\))?(?: ([0-9:]{5,8}))?")
HEADER_NAMES = {
    "Date": "開始日時",
    "EndDate": "終了日時",
    "Event": "棋戦",
    "Site": "場所",
    "Title": "表題",
    "Opening": "戦型",
    "TimeLimit": "持ち時間",
    "Byoyomi": "秒読み",
    "Author": "作者",
    "Source": "出典",
    "Note": "備考",
    "White": "先手",
    "Black": "後手",
}
ENGLISH_HEADER_NAMES = {japanese: english for english, japanese in HEADER_NAMES.items()} | {
    "対局日": "Date",
    "下手": "White",
    "上手": "Black",
}


class Closing(NamedTuple):
    verdict: Literal["win", "loss", "1-0", "0-1", "1/2-1/2", "*"]
    """A win or a loss is that of the side to move."""
    termination: str | None = None
    """The header that says the same; None where the board itself shows the end."""


STANDARD_CLOSINGS = {
    "投了": Closing("loss", "resign"),
    "切れ負け": Closing("loss", "time"),
    "時間切れ": Closing("loss", "time"),
    "time-up": Closing("loss", "time"),
    "反則負け": Closing("loss", "illegal_move"),
    "反則勝ち": Closing("win", "illegal_move"),
    "不戦敗": Closing("loss", "forfeit"),
    "不戦勝": Closing("win", "forfeit"),
    "持将棋": Closing("1/2-1/2", "impasse"),
    "詰み": Closing("loss"),
    "千日手": Closing("1/2-1/2"),
    "入玉勝ち": Closing("win"),
    "トライ": Closing("loss"),
    "中断": Closing("*"),
    "封じ手": Closing("*"),
    "不詰": Closing("*"),
}
CLOSINGS = STANDARD_CLOSINGS | {
    "最大手数": Closing("1/2-1/2", "max_plies"),
    "引き分け": Closing("1/2-1/2"),
    "引分け": Closing("1/2-1/2"),
    "引分": Closing("1/2-1/2"),
    "反則": Closing("loss", "illegal_move"),
    "宣言勝ち": Closing("win"),
}
"""With the words that only some programs write."""


def close(draft: Draft, closing: Closing) -> None:
    draft.presumed_result = closing.verdict
    draft.board_has_last_word = not closing.termination and closing.verdict != "*"
    if closing.termination:
        draft.headers.setdefault("Termination", closing.termination)


def sum_up(draft: Draft, line: int, summary: str) -> None:
    """Read a line such as まで3手で先手の勝ち, or まで2手で時間切れにより後手の勝ち."""
    reason = next((closing for word, closing in CLOSINGS.items() if word in summary), None)
    if match := _WINNER.search(summary):
        draft.state_result(line, ("1-0", "0-1")[SIDES_BY_NAME[match[1]] ^ (match[2] != "勝")])
    elif result := _won_by_name(draft, summary):
        draft.state_result(line, result)
    elif reason and reason.verdict == "1/2-1/2":
        draft.state_result(line, reason.verdict)
    elif reason and draft.presumed_result == "*":
        close(draft, reason)
    elif "で" in summary[2:] and draft.presumed_result == "*":
        draft.warn(line, f"ignored the unknown ending {quoted(summary)}")
    if reason and reason.termination:
        draft.headers.setdefault("Termination", reason.termination)
    draft.summary = summary


def _won_by_name(draft: Draft, summary: str) -> str | None:
    """Newspapers and blogs name the winner, not the side: まで31手で花子の勝ち."""
    results = [
        result
        for side, result in (("White", "1-0"), ("Black", "0-1"))
        if (name := unicodedata.normalize("NFKC", draft.headers.get(side, "")))
        and re.search(f"{re.escape(name)}(?:さん)?の?勝", summary)
    ]
    return results[0] if len(results) == 1 else None


def settle_headers(draft: Draft) -> None:
    """Give the date PGN's form, and find the variant."""
    draft.headers = headers = {name: value for name, value in draft.headers.items() if value}
    if date := _DATE.fullmatch(unicodedata.normalize("NFKC", headers.get("Date", ""))):
        headers["Date"] = ".".join(date.group(1, 2, 3))
        if date[4]:
            headers.setdefault("Time", date[4])
    set_up = headers.pop(SET_UP, "平手")
    named = variant_named(set_up)
    if not named and set_up != "平手" and not draft.position:
        raise draft.error(
            draft.header_lines[SET_UP],
            f"手合割 {quoted(set_up)} is no known start, and no board diagram follows",
        )
    draft.variant = named or draft.variant
    settle_variant(draft)
