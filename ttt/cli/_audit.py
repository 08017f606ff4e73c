"""``ttt audit``."""

import json
from argparse import Namespace
from collections.abc import Generator, Iterable
from contextlib import closing
from functools import partial
from itertools import filterfalse

from ttt._hosting.hosted import HostedBot
from ttt._hosting.loader import is_bot
from ttt._runtime.checks import escaped
from ttt._runtime.tasks import cores, results_of
from ttt.agents.asking import find_agent, interrupted_at, require_able
from ttt.agents.protocol import brief, policy_of
from ttt.auditing import Audit, puzzles
from ttt.auditing.audits import graded, run_audit
from ttt.auditing.questions import PositionSet, exam_for
from ttt.auditing.report import FORMAT_ADVICE, always_fails_alike, members_of
from ttt.backends.fast_paths import MOST_SOLVABLE_CELLS, is_solvable
from ttt.board import Board
from ttt.cli._arguments import Parser, chosen_rules, count, player
from ttt.cli._bots import HELP, BotLoader, add_bot_options, expanded
from ttt.cli._output import complain, progress, status_line
from ttt.rules import Rules

_COLUMNS = ("Accuracy", "Exploitability", "Blunders", "Errors")


def configure(parser: Parser) -> None:
    parser.add_argument("agents", nargs="+", metavar="AGENT", help=HELP)
    parser.add_argument("--side", type=player, metavar="x|o", help="grade one side only")
    parser.add_argument(
        "--samples",
        type=count,
        default=1,
        metavar="N",
        help="how often to ask an agent that has no policy, a position (default: 1)",
    )
    parser.add_argument("--puzzles", type=count, metavar="N", help="ask N puzzles and no more")
    parser.add_rules()
    parser.add_argument(
        "--seed", type=int, default=0, metavar="N", help="choose other puzzles and random numbers"
    )
    parser.add_argument("--strict", action="store_true", help="exit with 1 if any has a fault")
    parser.add_json()
    add_bot_options(parser)


def run(arguments: Namespace) -> int:
    names = expanded(arguments.agents)
    # A pattern stands for a class, even if only one file fits it.
    alone = len(names) == 1 and names == arguments.agents
    start = Board(chosen_rules(arguments))
    roster = BotLoader(arguments, names, start, alone=alone)
    for name in filterfalse(is_bot, names):  # a slip of the pen is refused before any work
        require_able(name, start)
    exam, samples = _exam(arguments), arguments.samples
    try:
        with progress("positions", len(names) * len(exam.boards)), roster:
            if not alone:
                with closing(_grades(names, roster, exam, samples)) as grades:
                    faultless = _table(names, grades, arguments.json)
            elif roster.is_hosted(names[0]):
                (grade,) = _grades(names, roster, exam, samples)
            else:
                grade = run_audit(find_agent(roster.load(names[0])), exam, samples)
    except KeyboardInterrupt as stop:
        if stop.args:
            complain(f"{stop}; --move-time S limits each answer")
        raise
    if alone:
        faultless = _report(grade, arguments.json)
    return int(arguments.strict and not faultless)


def _exam(arguments: Namespace) -> PositionSet:
    rules, boards = chosen_rules(arguments), None
    if not is_solvable(rules):
        arguments.parser.error(
            f"puzzles are for at most {MOST_SOLVABLE_CELLS} cells, without --exactly; "
            "use ttt tournament, or in Python ttt.audit with boards of your own"
        )
    if arguments.puzzles:
        with progress("puzzles", arguments.puzzles):
            boards = puzzles(rules, arguments.puzzles, seed=arguments.seed)
    elif rules != Rules():
        arguments.parser.error("an audit of every position is for plain 3x3 only; add --puzzles N")
    with progress("puzzles checked"):
        return exam_for(arguments.side, boards, fullest_first=True)


def _grades(
    names: list[str], roster: BotLoader, exam: PositionSet, samples: int
) -> Generator[Audit | str, None, None]:
    """Yield each agent's audit, or why it cannot be loaded. One is asked on each core."""
    field = [roster.host(name) if roster.is_hosted(name) else name for name in names]
    try:
        yield from results_of([partial(_grade, each, exam, samples) for each in field], cores())
    except KeyboardInterrupt as stop:
        for bot in reversed(roster.hosted):
            if board := bot.asked_about:
                interrupted_at(stop, board, bot.name)
        raise


def _grade(agent: HostedBot | str, exam: PositionSet, samples: int) -> Audit | str:
    if isinstance(agent, str):
        return run_audit(find_agent(agent), exam, samples)
    with closing(agent):
        try:
            agent.load()
        except ValueError as error:
            return str(error)
        answers = agent.answers(exam.boards, samples)
    return graded(exam, answers, samples, by_policy=policy_of(agent) is not None)


def _report(grade: Audit | str, as_json: bool) -> bool:
    if isinstance(grade, str):
        raise ValueError(grade)
    status_line.clear()
    print(grade.to_json() if as_json else grade)
    return _is_faultless(grade)


def _table(names: list[str], grades: Iterable[Audit | str], as_json: bool) -> bool:
    """Print a row as soon as it is known, and return whether all were faultless."""
    width = max(len(escaped(name)) for name in ["Agent", *names])
    if not as_json:
        print("Agent".ljust(width), *_COLUMNS, sep="  ", flush=True)
    faultless, always_failing = True, []
    for name, grade in zip(names, grades, strict=True):
        status_line.clear()
        if as_json:
            members = {"error": grade} if isinstance(grade, str) else members_of(grade)
            print(json.dumps({"agent": name, **members}), flush=True)
        else:
            print(escaped(name).ljust(width), _row(grade), sep="  ", flush=True)
        faultless &= _is_faultless(grade)
        if isinstance(grade, Audit) and always_fails_alike(grade):
            always_failing.append(name)
    if always_failing and not as_json:
        print(f"\nFails alike on every position: {brief(', '.join(always_failing))}")
        print(FORMAT_ADVICE)
    return faultless


def _row(grade: Audit | str) -> str:
    if isinstance(grade, str):
        figures, remark = ["-"] * len(_COLUMNS), brief(grade)
    else:
        figures = [
            "-" if grade.accuracy is None else f"{float(grade.accuracy):.2%}",
            "-" if grade.exploitability is None else f"{float(grade.exploitability):.4f}",
            f"{len(grade.blunders):,}",
            f"{len(grade.errors):,}",
        ]
        remark = brief(grade.errors[0].cause) if grade.errors else ""
        remark = f"{grade.unasked:,} not asked; " * bool(grade.unasked) + remark
    return "  ".join([*map(str.rjust, figures, map(len, _COLUMNS)), remark]).rstrip()


def _is_faultless(grade: Audit | str) -> bool:
    return isinstance(grade, Audit) and not (grade.blunders or grade.errors or grade.unasked)
