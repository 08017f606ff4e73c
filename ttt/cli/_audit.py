"""``ttt audit``."""

import json
from argparse import Namespace
from collections import defaultdict
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import filterfalse

from ttt._hosting.hosted import BotLoader, HostedBot
from ttt._hosting.loader import is_bot
from ttt._runtime.checks import escaped
from ttt._runtime.control import cores, results_of
from ttt.agents.protocol import brief
from ttt.agents.wrapper import interrupted_at, wrap
from ttt.auditing import Audit, puzzles, run_audit
from ttt.auditing.position_sets import (
    MOST_POSITIONS,
    PositionSet,
    TooManyPositionsError,
    every_position,
    given_positions,
    sides_of,
)
from ttt.auditing.report import format_advice, members_of, report
from ttt.board import Board
from ttt.cli import complain, print_or_discard, progress, status_line
from ttt.cli._arguments import Parser, chosen_rules, count, move_labels, player
from ttt.cli._bots import HELP, add_bot_options, bot_loader, expanded
from ttt.rules import Rules

_COLUMNS = ("Accuracy", "Exploitability", "Blunders", "Errors")


def configure_audit(parser: Parser) -> None:
    parser.add_argument("agents", nargs="+", metavar="AGENT", help=HELP)
    parser.add_argument("--side", type=player, metavar="x|o", help="grade one side only")
    parser.add_argument(
        "--samples",
        type=count,
        default=1,
        metavar="N",
        help="calls per position, for agents without a policy (default: 1, or more if random)",
    )
    parser.add_argument(
        "--puzzles", type=count, metavar="N", help="ask about N puzzles, and not every position"
    )
    parser.add_rules()
    parser.add_rows_from()
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="choose other puzzles and random numbers"
    )
    parser.add_argument(
        "--strict", action="store_true", help="exit with 1 unless every agent is faultless"
    )
    parser.add_json()
    add_bot_options(parser)


def audit_command(arguments: Namespace) -> int:
    names, rules = expanded(arguments.agents), chosen_rules(arguments)
    # A pattern stands for a class, even if only one file fits it.
    alone = len(names) == 1 and names == arguments.agents
    loader = bot_loader(arguments, names, Board(rules), alone=alone)
    for name in filterfalse(is_bot, names):  # a misspelt name is refused before any work
        wrap(name).require_can_play(rules)
    positions, samples = _positions(arguments, rules), arguments.samples
    try:
        with progress("positions", len(names) * len(positions.boards)), loader:
            if not alone:
                with closing(_grades(names, loader, positions, samples)) as grades:
                    return _print_table(names, grades, arguments)
            elif loader.is_hosted(names[0]):
                (grade,) = _grades(names, loader, positions, samples)
            else:
                grade = run_audit(wrap(loader.load(names[0]), arguments.seed), positions, samples)
    except KeyboardInterrupt as stop:
        if stop.args:
            complain(f"{stop}; --move-time S limits each answer")
        raise
    if isinstance(grade, str):
        raise ValueError(grade)
    status_line.clear()
    if arguments.json:
        print_or_discard(grade.to_json())
    else:
        print_or_discard(report(grade, move_labels(arguments), advises=_may_advise(arguments)))
    return int(arguments.strict and not _is_faultless(grade))


def _positions(arguments: Namespace, rules: Rules) -> PositionSet:
    sides = sides_of(arguments.side)
    if arguments.puzzles:
        with progress("puzzles", arguments.puzzles):
            boards = puzzles(rules, arguments.puzzles, seed=arguments.seed, side=arguments.side)
        with progress("puzzles checked"):
            return given_positions(boards, sides, fullest_first=True)
    try:
        return every_position(rules, sides)
    except TooManyPositionsError:
        parser: Parser = arguments.parser
        parser.error(
            f"this game has more than {MOST_POSITIONS:,} positions, too many to ask about each; "
            "add --puzzles N"
        )


def _grades(
    names: list[str], loader: BotLoader, positions: PositionSet, samples: int
) -> Generator[Audit | str, None, None]:
    """Yield each agent's audit, or why it cannot be loaded. One agent is asked on each core."""

    def grade(agent: HostedBot | str) -> Audit | str:
        if isinstance(agent, str):
            return run_audit(wrap(agent), positions, samples)
        with closing(agent):
            try:
                agent.load()
            except ValueError as error:
                return str(error)
            return run_audit(agent, positions, samples)

    agents = [loader.host(name) if loader.is_hosted(name) else name for name in names]
    try:
        yield from results_of([partial(grade, agent) for agent in agents], cores())
    except KeyboardInterrupt as stop:
        for bot in reversed(loader.hosted):
            if board := bot.asked_about:
                interrupted_at(stop, board, bot.name)
        raise


def _print_table(names: list[str], grades: Iterable[Audit | str], arguments: Namespace) -> int:
    """Print each row as soon as it is known, and return the exit code."""
    # With --strict the exit code is the answer, so the work goes on when nobody reads the table.
    show = print_or_discard if arguments.strict else partial(print, flush=True)
    width = max(len(escaped(name)) for name in ["Agent", *names])
    if not arguments.json:
        show("  ".join(["Agent".ljust(width), *_COLUMNS]))
    are_faultless, names_by_advice = True, defaultdict[str, list[str]](list)
    for name, grade in zip(names, grades, strict=True):
        status_line.clear()
        are_faultless &= _is_faultless(grade)
        if arguments.json:
            members = {"error": grade} if isinstance(grade, str) else members_of(grade)
            show(json.dumps({"agent": name, **members}))
            continue
        show(f"{escaped(name).ljust(width)}  {_row(grade)}")
        if isinstance(grade, Audit) and _may_advise(arguments) and (advice := format_advice(grade)):
            names_by_advice[advice].append(name)
    for advice, failing in names_by_advice.items():
        show(f"\nFails alike on every position: {brief(', '.join(failing))}\n{advice}")
    return int(arguments.strict and not are_faultless)


def _may_advise(arguments: Namespace) -> bool:
    """A course or a contest fixes the form of the board, so no other option can be the remedy."""
    return arguments.style not in ("cs50", "connectx")


def _row(grade: Audit | str) -> str:
    if isinstance(grade, str):
        figures, remarks = ["-"] * len(_COLUMNS), [brief(grade)]
    else:
        figures = [
            "-" if grade.accuracy is None else f"{float(grade.accuracy):.2%}",
            "-" if grade.exploitability is None else f"{float(grade.exploitability):.4f}",
            f"{len(grade.blunders):,}",
            f"{len(grade.errors):,}",
        ]
        remarks = [f"{grade.unasked:,} not asked"] if grade.unasked else []
        if grade.sampled:
            remarks.append("estimates, as it plays at random")
        if grade.errors:
            remarks.append(brief(grade.errors[0].cause))
    return "  ".join([*map(str.rjust, figures, map(len, _COLUMNS)), "; ".join(remarks)]).rstrip()


def _is_faultless(grade: Audit | str) -> bool:
    return isinstance(grade, Audit) and not (grade.blunders or grade.errors or grade.unasked)
