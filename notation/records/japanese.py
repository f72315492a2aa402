"""Japanese moves on the squares A1 to C4, as players write them: `▲C3きりん△B3ひよこ▲同きりん`.

Headers, diagrams, comments and endings are those of KIF.
"""

import re

from ..spelling import japanese
from ..tree import GameTree
from .draft import comment_lines
from .free_text import steps_of, tidy
from .headers import usual_spelling
from .kif_diagram import Diagram, write_diagram
from .kif_words import (
    BOARD_NAMES,
    BRANCH,
    CLOSINGS,
    ENGLISH_HEADER_NAMES,
    HEADER,
    SET_UP,
    SUMMARY,
    close,
    settle_headers,
    sum_up,
)
from .kif_writer import closing_word, header_lines, verdict
from .sheet import Sheet, check_board

_MOVES_A_LINE = 6
_MARK = "[▲△☗☖▽▼]"
_SQUARE = "[A-Ca-c][1-4]"
# A name of one kana is also a particle, so it counts only where no word goes on.
_SUFFIX = r"[左右直]?[上行引寄下]?(?:打ち?|不成|成り?)?"
_NAME = "|".join(
    f"{name}(?={_SUFFIX}(?![ぁ-ー一-龠]))" if len(name) == 1 and name < "一" else name
    for name in japanese.SMALL_BOARD_NAMES
)
_MOVE = (
    rf"{_MARK}?\s*(?:{_SQUARE}\s*[同仝]?|[同仝]\s*(?:{_SQUARE})?)\s*(?i:{_NAME})"
    rf"{_SUFFIX}(?:\({_SQUARE}\))?"
)
_LEAD = re.compile(
    rf"(?:初手|初期局面|以下|手順|棋譜)(?:から|より)?[\s:、,は]*(?={_MARK}|{_SQUARE})"
)
_OPENING = re.compile(rf"【?(?![ -~]+:)([^:【】]{{1,30}})[:】]\s*(?={_MARK})")


def write(game: GameTree) -> str:
    check_board(game, "japanese")
    board, nodes = game.board(), list(game.mainline())
    is_usual_start = board.sfen() == game.variant.start_sfen
    diagram = [] if nodes and is_usual_start else write_diagram(board, "ＡＢＣ", "１２３４")
    lines, on_line = _comment(game.comment), 0
    for node in nodes:
        assert node.move
        text = "▲△"[board.turn] + japanese.write_lettered(board, node.move)
        lines.append(lines.pop() + text if on_line else text)
        lines += (comment := _comment(node.comment))
        on_line = 0 if comment else (on_line + 1) % _MOVES_A_LINE
        board._play(node.move)
    word = closing_word(game, board)
    summary = f"まで{board.ply()}手"
    if game.result != "*":
        lines += [word] if word else []
        summary += f"で{verdict(game.result, word)}"
    if headers := header_lines(game, word):
        headers.insert(0, f"{SET_UP}：{BOARD_NAMES['dobutsu']}")
    return "\n".join([*headers, *diagram, *lines, summary]) + "\n\n"


def _comment(comment: str) -> list[str]:
    return [f"*{line}" for line in comment_lines(comment)]


def _opening(plain: str) -> re.Match[str] | None:
    """The name that heads a whole opening, as in ゾウ冠：▲B2ひよこ△同ぞう."""
    name = _OPENING.match(plain)
    if not name or name[1] in ENGLISH_HEADER_NAMES or JapaneseSheet.STEP.search(name[1]):
        return None
    step = JapaneseSheet.STEP.match(plain, name.end())
    return name if step and JapaneseSheet.is_a_first_move(step) else None


def begins(text: str) -> bool:
    """Whether the line begins with a move on a lettered square."""
    plain = tidy(text[:200])[1]
    lead = _LEAD.match(plain) or _opening(plain)
    step = JapaneseSheet.STEP.match(plain, lead.end() if lead else 0)
    return bool(step and re.search(_SQUARE, step["move"] or ""))


class JapaneseSheet(Sheet):
    STEP = steps_of(_MOVE)
    DAMAGED_MOVE = re.compile(
        rf"(?:[0-9]+[.)]?\s*)?(?:{_MARK}\s*(?:[A-Za-z]?[0-9]|[同仝]|[A-Za-z]?(?:{_NAME}))"
        rf"|[A-Za-z][0-9]\s*(?:[同仝]|{_NAME}|\w{{0,5}}$))"
    )
    EXAMPLE = "▲C3きりん or △同ぞう"
    read_move = staticmethod(japanese.read)

    def begin(self) -> None:
        super().begin()
        self._diagram = Diagram()

    def read_own_line(self, number: int, text: str, plain: str) -> int | None:
        if lead := _LEAD.match(plain):
            return lead.end()
        if opening := _opening(plain):
            if self.draft.moves:
                self.end_game()
            self.draft.add_header(number, "Opening", opening[1])
            return opening.end()
        if Diagram.holds(plain):
            self._read_diagram(number, plain)
        elif branch := BRANCH.fullmatch(plain):
            self.resume()
            plies = int(branch[1]) - 1 - (self._diagram.plies or 0)
            self.draft.steps.append(("branch", number, plies))
        elif (header := HEADER.fullmatch(text)) and self._is_header(plain):
            if self.draft.moves:
                self.end_game()
            name = tidy(header[1])[1]
            name = usual_spelling(ENGLISH_HEADER_NAMES.get(name, name))
            self.draft.add_header(number, name, header[2])
        else:
            return None
        return len(plain)

    def _is_header(self, plain: str) -> bool:
        """Among the moves, a line with a colon is more often a remark."""
        if self.STEP.match(plain) or self.DAMAGED_MOVE.match(plain):
            return False
        name, _, value = plain.partition(":")
        if self.STEP.match(value) and name.strip() not in ENGLISH_HEADER_NAMES:
            return name.isascii()
        return not self.draft.moves or name.strip() in ("先手", "後手", "棋戦", "開始日時", SET_UP)

    def _read_diagram(self, number: int, plain: str) -> None:
        if self.draft.moves or self._diagram.repeats(plain):
            self.end_game()
        self.mark_as_game(number)
        self.draft.position_line = self.draft.position_line or number
        with self.draft.at(number):
            self._diagram.add(plain)

    def settle_start(self) -> None:
        draft = self.draft
        with draft.at(draft.position_line):
            draft.position = self._diagram.sfen(self._diagram.plies or 0) or draft.position

    def read_ending(self, number: int, plain: str) -> bool:
        word = re.sub(f"^(?:[0-9]+[.\\s]*)?{_MARK}?|。$", "", plain)
        if word in CLOSINGS:
            close(self.closing_draft(number), CLOSINGS[word])
        elif SUMMARY.match(plain) or (plain.startswith("まで") and len(plain) < 20):
            sum_up(self.closing_draft(number), number, plain)
        else:
            return super().read_ending(number, plain)
        return True

    def finish(self) -> None:
        settle_headers(self.draft)


read = JapaneseSheet.read
