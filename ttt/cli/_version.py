"""``ttt --version``."""

import json
from argparse import Namespace

from ttt import __version__, backends
from ttt.backends.chosen import bulk
from ttt.cli._arguments import Parser


def configure(parser: Parser) -> None:
    parser.add_argument("--version", action="store_true")
    parser.add_json()


def run(arguments: Namespace) -> int:
    backend, vector = backends.active(), bulk.vector_instructions()
    if arguments.json:
        print(json.dumps({"version": __version__, "backend": backend, "vector": vector}))
    else:
        print(f"ttt {__version__} (backend: {backend}, vector instructions: {vector})")
    return 0
