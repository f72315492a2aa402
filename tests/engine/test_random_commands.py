"""Random commands, valid and not, checked against a model of what a client may expect.

A long run: YOKAI_FUZZ_COMMANDS=340000 YOKAI_FUZZ_SEED=7 pytest tests/engine/test_random_commands.py
"""

import os
from random import Random

import pytest
from support.random_clients import UciClient, UsiClient, XboardClient

COMMANDS = int(os.environ.get("YOKAI_FUZZ_COMMANDS", 4000))
SEED = int(os.environ.get("YOKAI_FUZZ_SEED", 1))


@pytest.mark.parametrize("client_class", [UsiClient, UciClient, XboardClient])
def test_each_search_gets_one_legal_answer(engine, client_class):
    client = client_class(engine, Random(SEED))
    try:
        while client.sent < COMMANDS:
            client.step()
        client.settle()
    except BaseException:
        print("The last of the conversation:", *client.log, sep="\n")
        raise
    print(f"{client.sent} commands, {client.checked_moves} moves checked")
    assert client.checked_moves > COMMANDS / 100
