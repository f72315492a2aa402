import hashlib
import random
import struct
import zlib
from pathlib import Path

import pytest
from support.core import random_positions, worker_for
from support.random_games import random_board

from notation import Board, get_variant
from usi_engine.search import NetworkError, Searcher
from usi_engine.search.network_file import read_network, shipped_network_path
from usi_engine.translation import translation_for

BOARDS = [get_variant("dobutsu"), get_variant("gorogoro")]
LARGE = BOARDS[1]
RELEASED = Path(__file__).parents[1] / "promises/releases/0.1.0/gorogoro.nnue"


def shipped(variant):
    return read_network(shipped_network_path(variant), variant)[0]


@pytest.mark.parametrize("variant", BOARDS, ids=str)
def test_the_shipped_network_is_small_and_named_by_its_content(variant):
    path = shipped_network_path(variant)
    assert list(path.parent.glob(f"{path.name[:3]}*")) == [path]
    assert path.stem[4:] == hashlib.sha256(path.read_bytes()).hexdigest()[:12]
    assert path.stat().st_size <= 8_000_000


@pytest.mark.parametrize("variant", BOARDS, ids=str)
def test_updates_give_what_a_fresh_start_does(variant):
    translation = translation_for(variant)
    at_start = worker_for(Board(variant))
    scores = set()
    for board in random_positions(random.Random(1), variant, games=40):
        if board.legal_moves:
            updated = at_start.evaluate([translation.encode(move) for move in board.move_stack])
            # A new worker, as a used one starts from the last position that it summed.
            assert updated == worker_for(board).evaluate(), board.sfen()
            scores.add(updated)
    assert len(scores) > 30


@pytest.mark.parametrize("overflowing", [False, True])
@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("bits", [256, 512])
def test_portable_and_vector_code_agree(bits, version, overflowing):
    generator = random.Random(2)
    description = shipped(LARGE) if version == 2 else read_network(RELEASED, LARGE)[0]
    if overflowing:
        # Format 2 limits the weights after its inputs, and refuses others.
        size = (
            len(description.weights)
            if version == 1
            else description.layout().size * description.width
        )
        noise = generator.randbytes(size) + description.weights[size:]
        description = description._replace(
            weights=noise, scale=description.scale if version == 2 else 1
        )
    vectors, portable = description.build(vector_bits=bits), description.build(vector_bits=0)
    for _ in range(60):
        board = random_board(generator, LARGE, 40)
        line = [translation_for(LARGE).encode(move) for move in board.move_stack]
        start = board.root()
        assert worker_for(start, vectors).evaluate(line) == worker_for(start, portable).evaluate(
            line
        )


def test_both_sides_are_judged_alike():
    searcher = Searcher(LARGE)
    first = searcher.evaluate(Board(LARGE, "s2gs/1kg2/2p2/2PG1/5/S1KGS b 3Pp 1"))
    assert first == searcher.evaluate(Board(LARGE, "sgk1s/5/1gp2/2P2/2GK1/SG2S w P3p 1"))
    assert first > searcher.evaluate(Board(LARGE, "s2gs/1kg2/2p2/2P2/5/S1KGS b 3Pgp 1")) + 200


def version_1_file(width=128, version=1):
    """Built from the documented format alone: every position scores 50 + 7 * bucket."""
    header = b"YOKAINET" + struct.pack("<HBBHH", version, 5, 6, width, 100) + bytes(32)
    unit = 255 * 255 * 64
    biases = [-(-(50 + 7 * bucket) * unit // 100) for bucket in range(16)]
    content = header + bytes(2 * width * (396 + 1 + 32)) + struct.pack("<16i", *biases)
    return content + struct.pack("<I", zlib.crc32(content))


def test_a_version_1_file_loads(tmp_path):
    (tmp_path / "old.nnue").write_bytes(version_1_file())
    searcher = Searcher(LARGE)
    searcher.load_network(tmp_path / "old.nnue")
    assert searcher.evaluate(Board(LARGE)) == 50
    assert searcher.evaluate(Board(LARGE, "4k/5/5/5/5/K4 b Gs 1")) == 50 + 7 * (2 + 4)


def version_2_file(neurons=2, dense=5, policy=0):
    """From the documented format alone. One unit is on, in a view with a kirin in its own reserve,
    and the first neuron reads it in the mover's view. The second neuron has only its bias."""
    header = b"YOKAINET" + struct.pack("<HBBHH32sH", 2, 5, 6, 128, 8192, b"", neurons)
    inputs = bytearray(128 * (30 * 117 + 2 * 175 + 1))
    inputs[128 * (30 * 117 + 35) + 3] = 64
    second_layer = (bytes([0, 0, 0, dense]).ljust(128 * 2 * neurons, b"\0")) * 16
    heads = struct.pack("<4i", 7, 256, 100, -512)[: 8 * neurons] * 16
    content = header + inputs + second_layer + bytes([policy]) * 128 * 2 * 67 * 30 + heads
    return content + struct.pack("<I", zlib.crc32(content))


def test_a_version_2_file_means_what_the_manual_says(tmp_path):
    (tmp_path / "new.nnue").write_bytes(version_2_file())
    searcher = Searcher(LARGE)
    searcher.load_network(tmp_path / "new.nnue")
    assert searcher.evaluate(Board(LARGE, "4k/5/5/5/5/K4 b g 1")) == 7 - 200
    assert searcher.evaluate(Board(LARGE, "4k/5/5/5/5/K4 b G 1")) == 7 - 200 + 5 * (64 * 64 // 256)


def test_a_version_3_file_shows_its_scores_times_its_gain(tmp_path):
    old = version_2_file()
    content = old[:8] + b"\3\0" + old[10:50] + struct.pack("<H", 300) + old[50:-4]
    (tmp_path / "new.nnue").write_bytes(content + struct.pack("<I", zlib.crc32(content)))
    searcher = Searcher(LARGE)
    searcher.load_network(tmp_path / "new.nnue")
    assert searcher.evaluate(Board(LARGE, "4k/5/5/5/5/K4 b g 1")) == 3 * (7 - 200)


def flipped(content, index):
    return content[:index] + bytes([content[index] ^ 1]) + content[index + 1 :]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        pytest.param(b"", "not a network", id="empty"),
        pytest.param(b"YOKAINET\1", "cut short", id="no header"),
        pytest.param(version_1_file()[:-100], "checksum", id="cut"),
        pytest.param(flipped(version_1_file(), 5000), "checksum", id="one bit"),
        pytest.param(version_1_file(version=9), "version 9", id="newer"),
        pytest.param(version_1_file(width=100), "width", id="odd width"),
        pytest.param(shipped(BOARDS[0]).to_bytes(), "3x4 board", id="other board"),
        pytest.param(shipped(LARGE)._replace(weights=b"few").to_bytes(), "number", id="few"),
        pytest.param(version_2_file(neurons=0), "no neurons", id="no neurons"),
        pytest.param(version_2_file(neurons=17), "16 neurons", id="many neurons"),
        pytest.param(version_2_file(policy=64), "beyond", id="large weight"),
        pytest.param(None, "bad.nnue", id="missing"),
    ],
)
def test_a_bad_file_is_refused_and_the_old_network_kept(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "bad.nnue").write_bytes(content)
    searcher = Searcher(LARGE)
    board = Board(LARGE, "4k/5/5/5/5/K4 b G 1")
    before = searcher.evaluate(board)
    with pytest.raises(NetworkError, match=cause):
        searcher.load_network(tmp_path / "bad.nnue")
    assert searcher.evaluate(board) == before
