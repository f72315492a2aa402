"""Engines that start in a millisecond and resign at a set ply, for tests of whole events."""

_SCRIPT = """#!/bin/sh
while read -r command rest; do
    case $command in
    usi)
        echo "id name {identity}"
        echo "id author ${{AUTHOR:-Nobody}}"
        echo "option name USI_Variant type combo default yokai5x6 var yokai5x6"
        echo "option name EvalFile type string default none"
        echo usiok ;;
    isready) echo readyok ;;
    position) set -- ${{rest#* - 1}}; ply=$(($# ? $# - 1 : 0)) ;;
    go)
        while [ -e "$HOLD" ]; do : > "$HOLD.reached"; sleep 0.02; done
        set -- {moves}
        shift $ply
        [ $ply -ge {resigns} ] && set -- resign
        echo "info depth 1 nodes 5 score cp $ply pv $1"
        echo "bestmove $1" ;;
    quit) exit ;;
    esac
done
"""
MOVES = "1f1e 1a1b 2f2e 2a2b 3f3e 3a3b 4f4e 4a4b 5f5e 5a5b 1e2f 1b2a 5e4f 5b4a"


def install(path, strength, identity="Shell 1.0"):
    """From the start position the stronger wins with either side; `strength` is from 0 to 6.

    It does not answer while the file that the variable HOLD names exists.
    """
    path.write_text(_SCRIPT.format(identity=identity, moves=MOVES, resigns=2 * strength))
    path.chmod(0o755)
    return path


def install_broken(path):
    path.write_text("#!/bin/sh\necho no licence >&2\nexit 1\n")
    path.chmod(0o755)
    return path
