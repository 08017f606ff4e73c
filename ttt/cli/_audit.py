"""``ttt audit``."""

import json
import sys
from argparse import Namespace
from contextlib import redirect_stdout
from fractions import Fraction

from ttt.auditing import Audit, SideAudit, audit
from ttt.cli import _agents
from ttt.cli._arguments import Parser, count, player
from ttt.cli._output import progress


def configure(parser: Parser) -> None:
    parser.add_argument("agent", help=_agents.HELP)
    parser.add_argument("--side", type=player, metavar="x|o", help="grade one side only")
    parser.add_argument(
        "--samples",
        type=count,
        default=1,
        metavar="N",
        help="how often to ask an agent that has no policy, a position (default: 1)",
    )
    parser.add_json()


def run(arguments: Namespace) -> int:
    # Whatever the agent prints must not get into the report.
    with redirect_stdout(sys.stderr), progress("positions"):
        agent = _agents.load_agent(arguments.agent)
        result = audit(agent, side=arguments.side, samples=arguments.samples)
    print(json.dumps(_as_json(result)) if arguments.json else result)
    return 0


def _as_json(result: Audit) -> dict[str, object]:
    return {
        "assumption": result.assumption,
        "as_x": result.as_x and _side_as_json(result.as_x),
        "as_o": result.as_o and _side_as_json(result.as_o),
        "blunders": [{**b._asdict(), "board": b.board.notation} for b in result.blunders],
        "errors": [{**e._asdict(), "board": e.board.notation} for e in result.errors],
    }


def _side_as_json(grade: SideAudit) -> dict[str, object]:
    odds = grade.versus_random._asdict()
    exact = isinstance(grade.versus_random.win, Fraction)
    return {
        **grade._asdict(),
        "versus_random": {name: float(chance) for name, chance in odds.items()},
        "exact_odds": {name: str(chance) for name, chance in odds.items()} if exact else None,
    }
