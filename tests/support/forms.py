"""Samples of the formats that hold less than PGN does, and files of many games in each."""

import json

from notation import format_game
from notation.records import format_games

SMALL_BOARD_FORMATS = ("japanese", "tanaka", "clausecker")
START = "gle/1c1/1C1/ELG b - 1"
# By name: the format, the text, and its one game as the words after `position sfen`.
SAMPLES = {
    "japanese": (
        "japanese",
        "▲C3きりん△A2きりん▲B2ひよこ\n△同ぞう▲B3ひよこ\n",
        f"{START} moves 1d1c 3a3b 2c2b 1a2b C*2c",
    ),
    "japanese with headers": (
        "japanese",
        "手合割：どうぶつしょうぎ\n先手：花子\n後手：太郎\n"
        "1. ▲Ｂ２ひよこ（取る）\n2. △Ｂ２同ライオン\n投了\nまで2手で後手の勝ち\n",
        f"{START} moves 2c2b 2a2b",
    ),
    "tanaka moves": (
        "tanaka",
        "+B3B2HI\n-B1C2LI\n+B2B1NI\n-A1B1KI\n+00B3HI\n",
        f"{START} moves 2c2b 2a1b 2b2a+ 3a2a C*2c",
    ),
    "tanaka diagram": (
        "tanaka",
        " . -LI . \n .  .  . \n . +NI . \n . +LI . \n012110\n-\n",
        "1l1/3/1+C1/1L1 w 2GEec 1",
    ),
    "clausecker moves": (
        "clausecker",
        " 1. Cb3xb2\n 2. Lb1-c2\n 3. Cb2-b1+\n 4. Ga1xb1\n 5. C*b3\n",
        f"{START} moves 2c2b 2a1b 2b2a+ 3a2a C*2c",
    ),
    "clausecker position": (
        "clausecker",
        "G/l-R/-e-/-C-/L--/Geg\n",
        "l1+C/1e1/1C1/L2 w Gge 1",
    ),
    "epd": (
        "epd",
        '4k/5/4P/5/5/K4[G] w - - bm G@e5; id "mate; at once"; hmvc 3; fmvn 8;\n',
        "4k/5/4P/5/5/K4 b G 15",
    ),
    "epd puzzle": (
        "epd",
        "1k3/5/P4/5/5/4K[G] b - - 0 3;variant gorogoro;sm b6a6;bm G@a5;eval #1;pv b6a6,G@a5\n",
        "1k3/5/P4/5/5/4K w G 6 moves 4a5a",
    ),
    "lishogi": (
        "lishogi",
        '{"id":"abcd1234","variant":"dobutsu","createdAt":1709199000000,"status":"outoftime",'
        '"players":{"sente":{"user":{"name":"Hanako","id":"hanako"},"rating":1600},'
        '"gote":{"aiLevel":3}},"winner":"sente","initialSfen":"rk1/1b1/3/BKR b Pp 3",'
        '"moves":"P*2c","clock":{"initial":60,"byoyomi":5}}\n',
        "gl1/1e1/3/ELG b Cc 3 moves C*2c",
    ),
}


def as_text(games, format):
    """A file of the games. We only read lishogi's format, so its lines are made here."""
    if format != "lishogi":
        return "".join(format_games(games, format))
    return "".join(json.dumps(_as_lishogi(game), ensure_ascii=False) + "\n" for game in games)


def _as_lishogi(game):
    return {
        "variant": game.variant.common_name,
        "initialSfen": game.board().sfen(lishogi=True),
        "moves": " ".join(move.usi(lishogi=True) for move in game.mainline_moves()),
        "players": {"sente": {"name": game.headers.get("White")}},
        "status": "draw" if game.result == "1/2-1/2" else "resign",
        "winner": {"1-0": "sente", "0-1": "gote"}.get(game.result),
    }


def as_usi(game):
    return format_game(game, "usi").removeprefix("position sfen ").strip()
