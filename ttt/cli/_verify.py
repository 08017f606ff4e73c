"""``ttt verify``."""

import json
from argparse import Namespace

from ttt.cli import progress
from ttt.cli._arguments import Parser
from ttt.proof.certificates import verify


def configure_verify(parser: Parser) -> None:
    parser.add_argument("path", metavar="PATH", help="as ttt analyze --certificate wrote it")
    parser.add_json()


def verify_command(arguments: Namespace) -> int:
    with progress("lines"):
        board, winner = verify(arguments.path)
    if arguments.json:
        print(json.dumps({"board": board.notation, "winner": winner and winner.name}))
    else:
        print(f"verified: {board.notation}: {f'{winner} wins' if winner else 'a draw'}")
    return 0
