"""The one test that decides how a file is read: its rows confirm a plan, or there is none."""

from contextlib import suppress
from itertools import chain
from typing import NamedTuple

from ttt._formats.boards.marks import NumberingError
from ttt._formats.tables.plan import SAMPLED_ROWS, AnotherHeaderError, Plan, RefusalError, Trust
from ttt._formats.tables.readers import UnreachableError
from ttt._runtime.checks import short_repr
from ttt.board import Board
from ttt.game import Game

_FREE_TITLES = 8  # any more count as rows that the plan does not explain


class Evidence(NamedTuple):
    """What a plan makes of the top of the file."""

    plan: Plan
    boards: list[Board | None]  # by row
    faults: list[tuple[int, ValueError]]
    fitting: int  # the rows that speak for the plan; an empty board does not
    misfits: int

    @property
    def legal_share(self) -> float:
        return 1 - len(self.faults) / max(len(self.boards), 1)

    @property
    def is_confirmed(self) -> bool:
        plan, boards = self.plan, [board for board in self.boards if board is not None]
        if any(isinstance(fault, NumberingError) for _, fault in self.faults):
            return False  # one set of marks and one way to count must serve the whole file
        if plan.trust is not Trust.CONTESTED and self.fitting:
            return self.fitting >= self.misfits
        # More than a quarter of all rows of nine 0s, 1s and 2s are legal by chance.
        if contested := sum(board.state.bit_count() > 1 for board in boards):
            return self.fitting > self.misfits and self.misfits <= max(1, contested // 3)
        # Nothing speaks for the plan, so it stands only where nothing else can be meant.
        sizes = [(board.rules.rows, board.rules.cols) for board in boards]
        are_usual = all(at == plan.reader.size or (self.fitting and at[0] == at[1]) for at in sizes)
        is_meant = plan.is_named or plan.reader.in_letters or len(plan.columns) == plan.sheet.width
        is_lone = are_usual and len(boards) <= (2 if self.fitting else is_meant)
        is_plain = plan.trust is Trust.WRITTEN and (plan.is_named or plan.sheet.width == 1)
        return bool(boards) and not self.misfits and (is_lone or is_plain)

    @property
    def standing(self) -> tuple[bool, bool, bool, float]:
        explained = 1 - self.misfits / len(self.boards)
        return self.plan.is_named, self.fitting > 0, self.plan.reader.in_letters, explained


def _weighed(plan: Plan) -> Evidence:
    boards: list[Board | None] = []
    faults, fitting, misfits = [], 0, max(0, len(plan.sheet.titles) - _FREE_TITLES)
    hopeless = SAMPLED_ROWS // 2 if plan.may_win or plan.casts_doubt else 9
    with suppress(AnotherHeaderError):
        for number, found in plan.read(is_trial=True):
            if isinstance(found, ValueError):
                fits = isinstance(found, UnreachableError) and plan.trust is Trust.WRITTEN
                faults.append((number, found))
                boards.append(None)
                fitting, misfits = fitting + fits, misfits + (not fits)
            elif not isinstance(found, str):
                boards.append(board := found.board if isinstance(found, Game) else found)
                fitting += bool(board.state)
            if fitting + misfits >= SAMPLED_ROWS or (faults and misfits > hopeless):
                break
    return Evidence(plan, boards, faults, fitting, misfits)


def confirmed(proposals: list[Plan | RefusalError]) -> Evidence:
    """Return the plan that explains the most, the earliest of equals, unless it has a rival.

    A proposal that is a `RefusalError` says why some sheet has no plan.
    """
    plans = [plan for plan in proposals if isinstance(plan, Plan)]
    trials = [_weighed(plan) for plan in plans if plan.may_win]
    if not (passed := [trial for trial in trials if trial.is_confirmed]):
        trials += [_weighed(plan) for plan in plans if not (plan.may_win or plan.casts_doubt)]
        raise _unconfirmed(trials, proposals)
    best = max(passed, key=lambda trial: trial.standing)
    doubters = (at for at in plans if not at.may_win and at.sheet is best.plan.sheet)
    able = (at for at in doubters if at.casts_doubt and at.casts_doubt(1, best.legal_share))
    for other in chain(passed, map(_weighed, able)):
        if other is not best and other.is_confirmed and _is_rival(other, best):
            raise _ambiguous(best.plan, other.plan, plans)
    if best.plan.sheet.is_unfinished:
        raise RefusalError("the diagram may go on")
    return best


def _is_rival(other: Evidence, best: Evidence) -> bool:
    plan, chosen, differs = other.plan, best.plan, other.boards != best.boards
    doubts = differs and plan.casts_doubt and plan.casts_doubt(other.legal_share, best.legal_share)
    if plan.sheet is not chosen.sheet or (plan.order and chosen.order):
        return bool(doubts) and other.standing == best.standing
    # Beside a board in letters, numbers are some other column, but in JSON they may be its twin.
    is_json, in_letters = plan.sheet.is_json, plan.reader.in_letters
    is_level = in_letters or (other.fitting > 0 and (is_json or not chosen.reader.in_letters))
    if not plan.may_win:
        return bool(doubts) and (is_level or not chosen.reader.in_letters)
    is_twin = not differs and (is_json or len(plan.columns) != len(chosen.columns))
    is_elsewhere = set(plan.columns) != set(chosen.columns) and plan.is_named == chosen.is_named
    return is_level and is_elsewhere and not is_twin


def _ambiguous(chosen: Plan, rival: Plan, plans: list[Plan]) -> RefusalError:
    what = "game" if chosen.reader.options.moves else "board"
    places = " and ".join(at.place("-") for at in sorted([chosen, rival], key=lambda p: p.columns))
    cause = f"several fields look like a {what}, in columns {places}: choose with --columns"
    if rival.sheet is not chosen.sheet:
        cause = f"the file may be {chosen.sheet.kind}, or {rival.sheet.kind}: give --size"
    elif chosen.order and rival.order:
        cause = "the cells may run by row or by column: list them with --columns, from the top left"
    elif 0 < chosen.cols < rival.cols:
        cause = "a row has more than nine cells: give --size or --columns"
    alike = (at for at in plans if at.sheet is chosen.sheet and at.cols == chosen.cols)
    return RefusalError(cause, chosen, rival, *alike, is_final=True)


def _unconfirmed(trials: list[Evidence], proposals: list[Plan | RefusalError]) -> RefusalError:
    """Explain by the plan that came closest: its row, and why that does not fit."""

    def closeness(trial: Evidence) -> tuple[bool, bool, bool, int]:
        near = any(isinstance(at, UnreachableError | NumberingError) for _, at in trial.faults)
        is_written, signs = near or any(trial.boards), len(trial.plan.reader.signs)
        return trial.plan.is_named, is_written, 0 < signs <= 3, -proposals.index(trial.plan)

    closest = max((trial for trial in trials if trial.boards), key=closeness, default=None)
    objections = [refusal for refusal in proposals if isinstance(refusal, RefusalError)]
    if closest is None or (objections and not closest.plan.is_named):
        return objections[0] if objections else RefusalError("there is no board in the file")
    plan, faults, count = closest.plan, closest.faults, len(closest.boards)
    rows = {number: text for number, text, at in plan.sheet.rows(True) if type(at) is not str}
    needs = [fault for fault in faults if isinstance(fault[1], NumberingError)]
    weak = min(rows), ValueError("without marks of both sides, these may be any values")
    number, cause = (needs or faults or [weak])[0]
    verdict = f"it fails on {len(faults)} of {count} rows" if faults else "no row confirms it"
    message = f"nothing is answered. Tried {plan.told()}; {verdict}\nline {number} is "
    others = (at for at in proposals if isinstance(at, Plan) and at.sheet is plan.sheet)
    return RefusalError(f"{message}{short_repr(str(rows[number]))}: {cause}", plan, *others)
