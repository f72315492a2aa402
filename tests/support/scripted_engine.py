"""A tiny engine that plays legal moves at once and misbehaves on request. See `scripted.py`."""

import argparse
import os
import random
import signal
import subprocess
import sys
import time
from pathlib import Path

from notation import VARIANTS, Board

START_FAULTS = ["exit", "mute", "never-ready"]
SEARCH_FAULTS = ["crash", "silent", "babble", "late", "stall", "illegal", "garbage", "resign"]
SEARCH_FAULTS += ["twice", "exit-after-move", "early-ponder", "deaf-to-stop", "claim", "refuse"]

parser = argparse.ArgumentParser()
add = parser.add_argument
add("--protocol", default="usi", choices=["usi", "uci", "xboard"], help="the only one it answers")
add("--identity", default="Scripted")
add("--variants", default=",".join(VARIANTS), help="ours, or THEIRS:OURS, with commas")
add("--script", default="", help="both sides' moves in USI, by ply; then it plays at random")
add("--seed", default="0")
add("--score", default="cp 0", help="as in an info line")
add("--then", default="", help="a line to say after each score")
add("--flood", type=int, default=0, help="megabytes of scored lines in each search")
add("--fault", choices=START_FAULTS + SEARCH_FAULTS)
add("--at", type=int, default=1, help="the fault comes at this search of the process")
add("--once", type=Path, help="only the process that creates this file, with its parent's id, errs")
add("--until", type=Path, help="a stall lasts until this file exists")
add("--late", type=float, default=2, help="seconds by which a late move is late")
add("--think", type=float, default=0, help="seconds for every move")
add("--startup", type=float, default=0, help="seconds before the handshake")
add("--messy", action="store_true", help="CRLF, stray blanks, bad UTF-8, a flood on stderr")
add("--stubborn", action="store_true", help="has a child; both outlive quit, EOF and SIGTERM")
add("--pids", type=Path, help="a folder in which each process leaves a file named by its id")
settings = parser.parse_args()
variants = {entry.split(":")[0]: entry.split(":")[-1] for entry in settings.variants.split(",")}


def say(text):
    line = text.replace(" ", "   ") + " \r\n" if settings.messy else text + "\n"
    sys.stdout.buffer.write(line.encode())
    sys.stdout.buffer.flush()


def say_more(report):
    for _ in range(settings.flood * 100):
        say(report + " " * 10_000 + "end")
    if settings.then:
        say(settings.then)


def sleep_for_ever():
    time.sleep(300)
    sys.exit(1)


class Player:
    """What the protocols share."""

    def __init__(self):
        self.variant = next(iter(variants.values()))
        self.board = None
        self.searches = 0
        self.resigns = False
        self.nerve = None

    def fault(self):
        self.searches += 1
        if self.searches != settings.at:
            return None
        try:
            if settings.once:
                with settings.once.open("x") as marker:
                    marker.write(str(os.getppid()))
        except FileExistsError:
            return None
        return settings.fault

    def think(self, fault):
        """The move, or what stands in its place; None for no answer."""
        if settings.think:
            time.sleep(settings.think)
        if settings.messy:
            sys.stdout.buffer.write(b"info string caf\xe9 \xff\xfe\r\n\r\n")
            sys.stderr.write("noise " * 50_000)
        if fault == "crash":
            print("out of yokai", file=sys.stderr, flush=True)
            os._exit(3)
        if fault == "silent":
            return None
        while fault == "babble":
            say("info nodes 1")
            time.sleep(0.01)
        while fault == "stall" and not settings.until.exists():
            time.sleep(0.01)
        if fault == "late":
            time.sleep(settings.late)
        if fault == "resign" or self.resigns or not self.board.legal_moves:
            return "resign"
        # Nerve is best at 70: the further from that, the sooner it gives up.
        if self.nerve is not None and len(self.board.move_stack) > 30 - abs(self.nerve - 70) / 2:
            return "resign"
        if fault == "garbage":
            return "banana"
        move = self.choose()
        if fault == "illegal":
            move = move._replace(from_square=move.to_square, drop=None)
        return self.spell(move)

    def choose(self):
        script, ply = settings.script.split(), len(self.board.move_stack)
        if ply < len(script):
            return self.board.parse_usi(script[ply])
        return random.Random(settings.seed + self.board.sfen()).choice(self.board.legal_moves)

    def spell(self, move):
        return move.usi() if settings.protocol == "usi" else move.uci()

    def push(self, text):
        (self.board.push_usi if settings.protocol == "usi" else self.board.push_uci)(text)


class UsiPlayer(Player):
    def __init__(self):
        super().__init__()
        self.position = []
        self.held = None

    def hear(self, command, words):
        protocol = settings.protocol
        if command == protocol:
            choices = " ".join(f"var {name}" for name in variants if name)
            say(f"id name {settings.identity}")
            say(f"id author {os.getenv('SCRIPTED_AUTHOR', 'Nobody')}")
            if choices:
                say(f"option name {protocol.upper()}_Variant type combo default none {choices}")
            say("option name Playing Style type spin default 0 min 0 max 9")
            say("option name Resigns type check default false")
            say("option name Nerve type spin default 50 min 0 max 100")
            say(f"{protocol}ok")
        elif command == "isready" and settings.fault != "never-ready":
            say("readyok")
        elif command == "setoption" and words[1].endswith("_Variant"):
            self.variant = variants[words[-1]]
        elif command == "setoption" and words[1] == "Resigns":
            self.resigns = words[-1] == "true"
        elif command == "setoption" and words[1] == "Nerve":
            self.nerve = int(words[-1])
        elif command == "position":
            self.set_position(words)
        elif command == "go":
            self.go(words)
        elif command == "ponderhit" or (command == "stop" and settings.fault != "deaf-to-stop"):
            self.release()

    def set_position(self, words):
        words = words if "moves" in words else [*words, "moves"]
        if not self.position or words[: len(self.position)] != self.position:
            self.position = words[: words.index("moves") + 1]
            self.board = Board(self.variant or "yokai5x6", " ".join(self.position[1:-1]) or None)
        for move in words[len(self.position) :]:
            self.push(move)
        self.position = words

    def go(self, words):
        fault = self.fault()
        self.held = self.think(fault)
        if self.held is None:
            return
        say(f"info depth 3 nodes 7 score {settings.score} pv {self.held}")
        say_more(f"info depth 3 nodes 7 score {settings.score} pv {self.held}")
        if fault is None and self.held != "resign":
            self.push(self.held)
            if self.board.legal_moves:
                self.held += f" ponder {self.spell(self.choose())}"
            self.board.pop()
        if fault == "twice":
            say(f"bestmove {self.held}")
        if settings.fault == "early-ponder" or not {"ponder", "infinite"} & set(words):
            self.release()
        if fault == "exit-after-move":
            sys.exit()

    def release(self):
        if self.held:
            say(f"bestmove {self.held}")
        self.held = None


class XBoardPlayer(Player):
    playing = False

    def hear(self, command, words):
        if command == "protover":
            say(f'feature done=0 myname="{settings.identity}" variants="{",".join(variants)}"')
            say('feature ping=1 setboard=1 usermove=1 san=1 memory=1 option="Resigns -check 0"')
            say('feature option="Nerve -spin 50 0 100" nps=1 done=1')
        elif command == "ping" and settings.fault != "never-ready":
            say(f"pong {words[0]}")
        elif command == "option" and words[0].startswith("Nerve="):
            self.nerve = int(words[0].removeprefix("Nerve="))
        elif command == "option":
            self.resigns = words == ["Resigns=1"]
        elif command == "variant":
            self.board = Board(variants[words[0]])
        elif command == "setboard":
            self.board = Board(self.board.variant, " ".join(words))
        elif command in ("force", "go"):
            self.playing = command == "go"
        elif command == "usermove":
            self.push(words[0])
        elif command == "analyze" and (text := self.think(self.fault())):
            say(f"3 {settings.score.split()[-1]} 0 7 {text}")
        elif command in ("usi", "uci"):
            say(f"Error (unknown command): {command}")
        if command in ("go", "usermove") and self.playing:
            self.go()

    def go(self):
        fault = self.fault()
        text = self.think(fault)
        if fault in ("claim", "refuse"):
            say("1/2-1/2 {I am bored}" if fault == "claim" else "Illegal move: that one")
        elif text == "resign":
            say("resign")
        elif text:
            say(f"3 {settings.score.split()[-1]} 0 7 {text}")
            say_more(f"3 {settings.score.split()[-1]} 0 7 {text}")
            say(f"move {text}")
            if fault not in ("illegal", "garbage"):
                self.push(text)


def main():
    processes = [os.getpid()]
    if settings.stubborn:
        signal.signal(signal.SIGTERM, signal.SIG_IGN)
        child = [sys.executable, "-S", "-c", "import time; time.sleep(300)"]
        processes.append(subprocess.Popen(child, stdin=subprocess.DEVNULL).pid)
    for process in processes if settings.pids else ():
        (settings.pids / str(process)).touch()
    time.sleep(settings.startup)
    if settings.fault == "exit":
        sys.exit("no licence")
    player = XBoardPlayer() if settings.protocol == "xboard" else UsiPlayer()
    for line in sys.stdin:
        command, *words = line.split() or [""]
        if command == "quit":
            break
        if settings.fault != "mute":
            player.hear(command, words)
    if settings.stubborn:
        sleep_for_ever()


if __name__ == "__main__":
    main()
