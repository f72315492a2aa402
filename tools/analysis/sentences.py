"""A review's reasons in words that a child can read, in English and French.

Each is one sentence with the same first words, by which a later review finds it in a record.
"""

from collections import Counter
from collections.abc import Sequence

from notation import PieceType
from notation.spelling.words import ENGLISH, FRENCH

from .reasons import Reason

LANGUAGES = ("en", "fr")
# Each pair is in the order of LANGUAGES.
SUBJECTS = ("This move", "Ce coup")
_KINDS = {
    "allows_win": ("lets the opponent {win}", "laisse l'adversaire {win}"),
    "misses_win": ("misses a chance to {win}", "manque l'occasion de {win}"),
    "allows_draw": ("lets the game end in a draw", "laisse la partie finir par un match nul"),
    "loses_pieces": (
        "lets the opponent capture {pieces} {price}",
        "laisse l'adversaire capturer {pieces} {price}",
    ),
    "misses_pieces": (
        "misses a chance to capture {pieces} {price}",
        "manque l'occasion de capturer {pieces} {price}",
    ),
    "allows_promotion": (
        "lets the opponent promote {pieces}",
        "laisse l'adversaire promouvoir {pieces}",
    ),
    "allows_check": (
        "lets the opponent attack the koropokkuru",
        "laisse l'adversaire attaquer le koropokkuru",
    ),
    "loses_game": (
        "lets the opponent force a win {moves}",
        "laisse l'adversaire gagner à coup sûr {moves}",
    ),
    "gives_up_win": (
        "misses a sure win {best_moves}",
        "laisse échapper une victoire certaine {best_moves}",
    ),
    "hastens_loss": (
        "lets the opponent win {moves}, where the best defence holds out for {best_count}",
        "laisse l'adversaire gagner {moves}, alors que la meilleure défense en tient {best_count}",
    ),
    "delays_win": (
        "still wins, but {moves} instead of {best_count}",
        "gagne encore, mais {moves} au lieu de {best_count}",
    ),
    "falls_behind": ("puts the opponent ahead", "donne l'avantage à l'adversaire"),
    "gives_up_lead": ("lets the opponent catch up", "laisse l'adversaire rattraper son retard"),
    "weakens": ("makes the game easier for the opponent", "facilite la tâche de l'adversaire"),
}
_WINS = {
    "checkmate": ("give checkmate {}", "faire échec et mat {}"),
    "capture": ("capture the koropokkuru {}", "capturer le koropokkuru {}"),
    "try": (
        "win {}, with a koropokkuru safe on the far rank",
        "gagner {}, avec un koropokkuru à l'abri sur la dernière rangée",
    ),
    "no_moves": (
        "win {}, as the other side has no move left",
        "gagner {}, car l'autre camp ne peut plus jouer",
    ),
    "perpetual_check": (
        "win {}, as endless checks are not allowed",
        "gagner {}, car les échecs sans fin sont interdits",
    ),
}
_AT_ONCE = ("at once", "tout de suite")
_IN_MOVES = ("in {} moves", "en {} coups")
_FOR_NOTHING = ("for free", "gratuitement")
_FOR_ONLY = ("in exchange for only {}", "contre seulement {}")
_AND = (" and ", " et ")


def sentence(reason: Reason, language: str = "en") -> str:
    """`language` is one of `LANGUAGES`."""
    index = LANGUAGES.index(language)
    price = _FOR_ONLY[index].format(_pieces(reason.price, index))
    moves = _when(reason.moves, index)
    words = _KINDS[reason.kind][index].format(
        win=_WINS[reason.ending][index].format(moves) if reason.ending in _WINS else "",
        pieces=_pieces(reason.pieces, index),
        price=price if reason.price else _FOR_NOTHING[index],
        moves=moves,
        best_moves=_when(reason.best_moves, index),
        best_count=reason.best_moves,
    )
    return f"{SUBJECTS[index]} {words}."


def _when(moves: int | None, index: int) -> str:
    return _IN_MOVES[index].format(moves) if moves and moves > 1 else _AT_ONCE[index]


def _pieces(kinds: Sequence[PieceType], index: int) -> str:
    """The yōkai's names are Japanese, and have no plural."""
    phrases = []
    for kind, count in Counter(kinds).items():
        name = (ENGLISH, FRENCH)[index].name(kind)
        one = ("an" if name.startswith("o") else "a", "un")[index]
        phrases.append(f"{one if count == 1 else count} {name}")
    return _AND[index].join(filter(None, (", ".join(phrases[:-1]), *phrases[-1:])))
