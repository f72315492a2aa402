"""How well the default openings tell two engines apart, against merely level ones.

python benchmarks/openings.py VARIANT PAIRS NODES WEAKER_NODES
"""

import math
import sys
import tempfile
from itertools import islice

from yokai_tools.match import GameRules, Tournament, generate_openings, run_tournament


def main(variant: str, pairs: int, *nodes: int) -> None:
    engines = [
        f"name={n} nodes={n} option.Hash=1 option.Use_Table=false option.OwnBook=false"
        for n in nodes
    ]
    for title, telling in (("level", False), ("telling", True)):
        openings = list(islice(generate_openings(variant, seed=7, telling=telling), pairs))
        rules = GameRules(max_plies=200)
        tournament = Tournament(
            engines, variant=variant, rounds=pairs, openings=openings, rules=rules
        )
        with tempfile.TemporaryDirectory() as folder:
            [pairing] = run_tournament(tournament, folder).pairings()
        split, score = pairing.pairs[2] / pairs, pairing.points / pairing.games
        variance = sum(n * (half / 4 - score) ** 2 for half, n in enumerate(pairing.pairs)) / pairs
        print(
            f"{title}: pairs {list(pairing.pairs)}, "
            f"{split:.0%} ± {1.96 * math.sqrt(split * (1 - split) / pairs):.0%} end 1-1, "
            f"normalised Elo {(score - 0.5) / math.sqrt(2 * variance) * 800 / math.log(10):.0f} "
            f"± {1.96 / math.sqrt(2 * pairs) * 800 / math.log(10):.0f}"
        )


if __name__ == "__main__":
    main(sys.argv[1], *map(int, sys.argv[2:]))
