"""Rematches, and the CPU time to pair a round, in a Swiss with made-up results.

python benchmarks/simulations/swiss.py [ENGINES ROUNDS]
"""

import random
import sys
import time

from yokai_tools.match.formats import Schedule, Stage, Tally


def main(engines: int = 64, rounds: int = 30) -> None:
    tally, chance, times = Tally(), random.Random(1), []
    waves = Schedule([Stage("swiss", rounds=rounds)], engines, tally, swap=True).waves()
    for _ in range(rounds):
        began = time.process_time()
        games = list(next(waves))
        times.append(time.process_time() - began)
        for number, first, second, _stage in games:
            tally.add(number, first, second, 2 * (chance.gauss(second - first, engines / 3) > 0))
    rematches = engines // 2 * rounds - len(tally.meetings)
    print(f"{rematches} rematches; {sum(times) / rounds:.2f} s a round, at most {max(times):.2f} s")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
