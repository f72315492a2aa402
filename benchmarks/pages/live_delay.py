"""The time from the referee's hearing a move to the live page's having painted it."""

import statistics
import tempfile

import click
from browser import chromium

from yokai_tools.live import watching
from yokai_tools.match import TimeControl, Tournament, run_tournament

# The board is drawn in an animation frame, and a task queued there runs once that is painted.
# `since` is the referee's own stamp on the last move.
NOTE_DELAYS = """() => {
    window.delays = {};
    new MutationObserver(() => {
        const { id, moves, opening_plies, since } = cards[0].game;
        if (moves.length === opening_plies) return;
        setTimeout(() => (delays[`${id} ${moves.length}`] ??= Date.now() - 1000 * since));
    }).observe(byId("playing"), { subtree: true, attributeFilter: ["data-sfen"] });
}"""


@click.command(help=__doc__)
@click.option("--movetime", default=0.3, show_default=True, help="Seconds for each move.")
def main(movetime: float) -> None:
    tournament = Tournament(limit=TimeControl(movetime=movetime), rounds=1)
    with (
        tempfile.TemporaryDirectory() as folder,
        watching(folder, port=0) as address,
        chromium() as browser,
    ):
        page = browser.new_page()
        page.goto(address)
        page.get_by_text("Waiting").wait_for()
        page.evaluate(NOTE_DELAYS)
        games = run_tournament(tournament, folder).records()
        moves = sum(len(game.moves) - game.opening_plies for game in games)
        delays = sorted(page.evaluate("delays").values())
    click.echo(f"{len(delays)} of {moves} moves were painted; an instant reply overtook the others")
    click.echo(
        f"median {statistics.median(delays):.0f} ms, 95 % within "
        f"{delays[int(0.95 * len(delays))]:.0f} ms, slowest {delays[-1]:.0f} ms"
    )


if __name__ == "__main__":
    main()
