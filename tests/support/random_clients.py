"""Clients that send random commands, and keep their own model of what the engine must answer."""

import os
from collections import deque

from notation import VARIANTS, Board, NotationError, Side, variant_for_position

JUNK = (
    *("", "-1", "0", "1e999", "nan", "9" * 30, "9" * 5000, "0x10", "½", "玉", "\udcff", "\x1b[2J"),
    *("+", "=", "*", "@", "/", "[", "(", '"', "name", "value", "moves", "sfen", "a9z9", "9z1a"),
)
OPTIONS = {
    "MultiPV": (1, 1, 1, 2, 200),
    "Threads": (1, 1, 1, 2),
    "Hash": (1,),
    "Skill Level": (0, 7, 19, 20, 20, 20),
    "Seed": (0, 0, 5),
    "Ponder": ("true", "false"),
    "Move Overhead": (0, 10, 10_000),
    "Clear Hash": ("",),
    "Use Table": ("true", "false"),
    "Table Path": ("no such table", os.environ.get("YOKAI_TEST_HOME", "")),
    "Eval File": ("", "no such network"),
    "UCI_ShowWDL": ("true", "false"),
    "OwnBook": ("true", "false"),
    "Book File": ("", "no such book"),
}


class RandomClient:
    """Subclasses give `actions`, a weight for each thing that they do, and `settle`."""

    def __init__(self, engine, random):
        self.engine, self.random = engine, random
        self.log = deque(maxlen=80)
        self.sent = self.checked_moves = 0
        self.variant = None

    def step(self):
        actions = self.actions()
        self.random.choices(list(actions), list(actions.values()))[0]()

    def send(self, line):
        if self.random.random() < 0.05:
            line = f" {line.replace(' ', '  ')}\t"
        self.sent += 1
        self.log.append(f"> {line[:300]!a}")
        self.engine.send(line)

    def read_until(self, *last):
        lines = self.engine.until(*last)
        self.log.extend(f"< {line[:300]!a}" for line in lines)
        assert not any("internal error" in line for line in lines)
        return lines

    def junk(self, most=3):
        return " ".join(self.random.choices(JUNK, k=self.random.randint(0, most)))

    def option(self):
        name = self.random.choice(list(OPTIONS))
        return name, self.junk(1) if self.random.random() < 0.2 else self.random.choice(
            OPTIONS[name]
        )

    def damaged(self, text):
        place = self.random.randrange(len(text))
        return text[:place] + self.random.choice([*"KkLlPpCcGg+/1", *JUNK]) + text[place + 1 :]

    def next_move(self, board):
        """Often the piece that moved last goes back, so that positions repeat."""
        moves = board.legal_moves
        if len(board.move_stack) > 3 and board.move_stack[-4] in moves:
            return self.random.choice([board.move_stack[-4]] * 9 * len(moves) + moves)
        return self.random.choice(moves) if moves else None

    def any_board(self):
        board = Board(self.variant or self.random.choice(list(VARIANTS)))
        for _ in range(self.random.randrange(30)):
            if move := self.next_move(board):
                board.push(move)
        return board

    def read_board(self, text):
        """The model of setting up a position: None if it must be refused."""
        try:
            if text is None:
                return Board(self.variant or "yokai5x6")
            return Board(self.variant or variant_for_position(text), " ".join(text.split()))
        except NotationError:
            return None


class UsiClient(RandomClient):
    """Sends commands without waiting, and then matches the answers to its searches in order."""

    protocol, no_move = "usi", "resign"

    def __init__(self, engine, random):
        super().__init__(engine, random)
        self.start, self.words, self.board = None, [], Board()
        # For each search not yet answered: its answer's first word, and its legal moves.
        self.owed = deque()
        self.must_stop = False
        self.send(self.protocol)
        self.send("setoption name Hash value 1")

    def spell(self, move):
        return move.usi()

    def play(self, board, word):
        return board.push_usi(word)

    def actions(self):
        return {
            self.extend: 25,
            self.go: 20,
            self.chatter: 20,
            self.settle: 12,
            self.set_option: 6,
            self.new_position: 2,
            self.bad_move: 1,
            self.set_variant: 0.3,
        }

    def send_position(self):
        head = (
            "startpos"
            if self.start is None
            else f"{self.random.choice(['sfen', 'fen'])} {self.start}"
        )
        self.send(f"position {head} moves {' '.join(self.words)}")

    def new_position(self):
        board = self.any_board()
        texts = [None, board.sfen(), board.fen(), board.sfen(lishogi=True)]
        self.start = self.random.choice([*texts, self.damaged(board.sfen()).replace("moves", "?")])
        self.words, self.board = [], self.read_board(self.start)
        self.send_position()

    def extend(self):
        if self.board and self.words and self.random.random() < 0.15:
            self.words.pop()
            self.board.pop()
        elif self.board and (move := self.next_move(self.board)):
            self.words.append(self.spell(move))
            self.board.push(move)
        else:
            return self.new_position()
        self.send_position()

    def bad_move(self):
        self.words.append(self.random.choice(["9z1a", "K*1a", "K@a1", "1a1a", "a1a1", "玉"]))
        self.board = None
        self.send_position()

    def set_variant(self):
        name = self.random.choice([*VARIANTS, "chess"])
        self.send(f"setoption name UCI_Variant value {name}")
        if name in VARIANTS and name != self.variant:
            self.variant, self.start, self.words, self.board = name, None, [], Board(name)

    def set_option(self):
        self.send("setoption name {} value {}".format(*self.option()))

    def chatter(self):
        words = ["ponderhit", "stop", "gameover lose", "debug on", "setoption", "frobnicate", ""]
        rare = [f"{self.protocol}newgame", self.protocol, "d", "eval", "help", "go perft 2"]
        self.send(f"{self.random.choice(words * 5 + rare)} {self.junk()}")

    def go(self):
        random, moves = self.random, self.board.legal_moves if self.board else []
        brief = random.choice(
            [
                f"depth {random.randint(0, 3)}",
                f"nodes {random.randint(0, 300)}",
                f"movetime {random.randint(0, 1)}",
                f"btime {random.randint(-5, 9)} wtime 3 movestogo {random.randint(0, 2)}",
                "btime 0 wtime 0 binc 1 winc 1",
                "byoyomi 1",
            ]
        )
        mode = random.choice([""] * 6 + ["ponder", "infinite", "mate 1", "mate infinite"])
        text = f"{mode} {brief}"
        if random.random() < 0.1:
            text = f"{mode} {random.choice(['', 'depth', 'nodes', 'byoyomi'])} {self.junk()}"
            self.must_stop = True
        elif moves and "mate" not in mode and random.random() < 0.2:
            moves = random.sample(moves, min(len(moves), 2))
            text += f" searchmoves {' '.join(map(self.spell, moves))} 9z1a"
        self.must_stop |= mode not in ("", "mate 1")
        answer = "checkmate" if "mate" in mode and self.protocol == "usi" else "bestmove"
        self.owed.append((answer, self.board and self.board.copy(stack=False), moves))
        self.send(f"go {text}")

    def settle(self):
        """Searches with limits must end unasked; then nothing more may come."""
        if self.must_stop:
            self.send("stop")
        while self.owed:
            self.check(self.read_until("bestmove", "checkmate")[-1], *self.owed.popleft())
        self.must_stop = False
        self.send("isready")
        assert not any(
            line.startswith(("bestmove", "checkmate")) for line in self.read_until("readyok")
        )

    def check(self, line, answer, board, moves):
        first, *words = line.split(" ")
        assert first == answer
        if answer == "checkmate":
            if words not in (["nomate"], ["timeout"]):
                for word in words:
                    self.play(board, word)
                # Where the koropokkuru can be captured, the line stops at the last check.
                assert board.is_game_over() or (board.is_check() and not board.variant.check_rule)
        elif not moves:
            assert words == [self.no_move]
        else:
            assert self.play(board, words[0]) in moves
            if words[1:]:
                assert words[1] == "ponder" and self.play(board, words[2])
            self.checked_moves += 1


class UciClient(UsiClient):
    protocol, no_move = "uci", "(none)"

    def spell(self, move):
        return move.uci()

    def play(self, board, word):
        return board.push_uci(word)


class XboardClient(RandomClient):
    """Follows the engine's mode and board, and so knows when exactly one move is due."""

    def __init__(self, engine, random):
        super().__init__(engine, random)
        self.board, self.side, self.analysing = Board(), Side.SECOND, False
        for line in ("xboard", "protover 2", "accepted ping", "memory 1"):
            self.send(line)

    def actions(self):
        return {
            self.move: 25,
            self.chatter: 30,
            self.go: 4,
            self.take_back: 4,
            self.change_mode: 4,
            self.settle: 3,
            self.set_board: 1,
            self.new_game: 1,
        }

    def chatter(self):
        """Anything that leaves the board and the mode alone."""
        random = self.random
        square = random.choice(["a1", "b2", "b3", "c4", "e6", "z9"])
        plain = ["hard", "easy", "post", "nopost", ".", "bk", "draw", "computer", "include all"]
        odd = ["level", "st", "sd", "time", "otim", "option", "exclude", "lift", "usermove", "?!"]
        lines = [
            random.choice(plain),
            f"{random.choice(odd)} {self.junk()}",
            f"level {random.randint(0, 3)} 0:0{random.randint(0, 9)} {random.random():.2f}",
            f"{random.choice(['time', 'otim', 'st', 'sd'])} {random.randint(-1, 9)}",
            f"{random.choice(['lift', 'put', 'hover'])} {square}",
            "option {}={}".format(*self.option()),
        ]
        rare = ["hint", "protover 2", "exclude all", "cores 1"]
        self.send(random.choice(rare if random.random() < 0.01 else lines))

    def new_game(self):
        self.send("new")
        self.side = None if self.analysing else Side.SECOND
        if self.random.random() < 0.3:
            self.variant = self.random.choice(list(VARIANTS))
            self.send(f"variant {self.variant}")
        self.board = self.read_board(None)

    def set_board(self):
        fen = self.any_board().fen()
        fen = self.damaged(fen) if self.random.random() < 0.3 else fen
        self.board = self.read_board(fen)
        self.send(f"setboard {fen}")

    def take_back(self):
        command, plies = self.random.choice([("undo", 1), ("remove", 2)])
        self.send(command)
        if self.board and len(self.board.move_stack) >= plies:
            for _ in range(plies):
                self.board.pop()

    def change_mode(self):
        command = self.random.choice(
            ["force", "result * {x}", "playother", "analyze", "exit", "exit"]
        )
        self.send(command)
        if command == "analyze" or (command == "exit" and self.analysing):
            self.side, self.analysing = None, command == "analyze"
        elif command in ("force", "result * {x}"):
            self.side = None
        elif command == "playother" and self.board and not self.analysing:
            self.side = self.board.turn.opponent

    def move(self):
        move = self.board and self.next_move(self.board)
        if not move:
            self.send("usermove a1a2")
            return self.new_game()
        self.board.push(move)
        if self.board.turn is self.side and not self.board.is_game_over():
            self.think(f"usermove {move.uci()}")
        else:
            self.send(f"usermove {move.uci()}")

    def go(self):
        if self.board:
            self.side, self.analysing = self.board.turn, False
        if self.board and self.board.legal_moves:
            self.think("go")
        else:
            self.send("go")

    def think(self, command):
        ending = self.random.choice(["itself", "itself", "?", "force"])
        if ending == "itself":
            self.send(self.random.choice(["st 0", "st 0.001"]))
        self.send(command)
        if ending != "itself":
            self.chatter()
            self.send(ending)
        if ending == "force":
            self.side = None
        self.settle(moves_due=(0, 1) if ending == "force" else (1,))

    def settle(self, moves_due=(0,)):
        self.send(f"ping {self.sent}")
        lines = self.read_until(f"pong {self.sent - 1}")
        moves = [line.removeprefix("move ") for line in lines if line.startswith("move ")]
        assert len(moves) in moves_due and "resign" not in lines
        for word in moves:
            self.board.push_uci(word)
            self.checked_moves += 1
            if self.board.is_game_over():
                assert any(line.startswith(f"{self.board.result()} {{") for line in lines)
