"""Twin of ``csrc/mnk/``, whose headers describe the kernels. Bad input makes one say False."""

from bisect import bisect_right
from collections.abc import Iterator
from itertools import accumulate
from math import prod

from ttt.backends import Buffer, Skill, random_at
from ttt.backends.lookahead import Lookahead
from ttt.errors import InvalidBoardError
from ttt.geometry import free_cells
from ttt.player import Player
from ttt.reachability import require_reachable
from ttt.referee import line_index
from ttt.rules import Rules, cell_for_move
from ttt.states import DRAW, NONE, O, X, packed

STEPS_PER_SLICE = 1 << 12

_IS = [bytes(byte == mark for byte in range(256)) for mark in (NONE, X, O)]


def play_games(
    rules: Rules,
    cells: bytes,
    mover: int,
    skills: tuple[Skill, Skill],
    key: int,
    games: range,
    *records: Buffer,
) -> list[int]:
    """Return the tally by checkwin code. The `records`, if given, get the moves and the results."""
    width, tally = cells.count(NONE), [0] * 4
    for i, game in enumerate(games):
        if any(map(any, skills)):
            played, result = _skilled_game(rules, cells, mover, skills, random_at(key, game))
        else:
            played, result = _random_game(rules, cells, mover, random_at(key, game))
        tally[result] += 1
        if records:
            moves, results = records
            results[i] = result
            for ply, move in enumerate(played + [-1] * (width - len(played)), i * width):
                moves[ply] = move
    return tally


def choose_moves(rules: Rules, skill: Skill, states: Buffer, keys: Buffer, moves: Buffer) -> None:
    for i, (_, cells) in enumerate(_boards(rules, states)):
        moves[i] = _choose(Lookahead(rules, cells), _mover(cells), skill, int(keys[i]))


def checkwin(rules: Rules, strict: bool, states: Buffer, results: Buffer) -> bool:
    for i, (_, cells) in enumerate(_boards(rules, states)):
        results[i] = result = _result(rules, cells, strict)
        if result < 0:
            return False
    return True


def play(rules: Rules, states: Buffer, actions: Buffer, following: Buffer) -> bool:
    following[:] = states
    for action, (place, cells) in zip(memoryview(actions), _boards(rules, states), strict=True):
        if not 0 <= action < rules.move_count or cells[action] or _result(rules, cells):
            return False
        following[place.start + cell_for_move(rules, packed(cells), action)] = _mover(cells)
    return True


def observe(rules: Rules, states: Buffer, observations: Buffer, masks: Buffer) -> bool:
    observations, masks = _bytes(observations), _bytes(masks)
    width = rules.move_count
    for i, (place, cells) in enumerate(_boards(rules, states)):
        if (result := _result(rules, cells)) < 0:
            return False
        _observe(cells, observations[2 * place.start : 2 * place.stop])
        masks[i * width : (i + 1) * width] = bytes(width) if result else _free(cells[:width])
    return True


def step(rules: Rules, forfeit: bool, *arrays: Buffer) -> bool:
    """The `arrays` are the states, the actions and the fields of a `Step`, in any shape."""
    states, actions, observations, masks, following, rewards, done, final_states = arrays
    observations, masks, following, final_states = map(
        _bytes, (observations, masks, following, final_states)
    )
    lines, width = line_index(rules), rules.move_count
    for i, (place, before) in enumerate(_boards(rules, states)):
        action, cells, mover = int(actions[i]), bytearray(before), _mover(before)
        if not 0 <= action < width or (cells[action] and not forfeit):
            return False
        reward = -1
        if not cells[action]:
            state = packed(cells)
            cells[cell := cell_for_move(rules, state, action)] = mover
            reward = bool(lines.line_through(state | mover << 2 * cell, mover, cell))
        rewards[i], done[i] = reward, bool(reward) or NONE not in cells
        final_states[place] = cells
        following[place] = shown = bytes(len(cells) if done[i] else cells)
        _observe(shown, observations[2 * place.start : 2 * place.stop])
        masks[i * width : (i + 1) * width] = _free(shown[:width])
    return True


def _random_game(rules: Rules, cells: bytes, mover: int, key: int) -> tuple[list[int], int]:
    lines, state, played = line_index(rules), packed(cells), []
    bag = list(free_cells(state, rules.move_count))
    for left in range(cells.count(NONE), 0, -1):
        drawn = (random_at(key, left) >> 32) * len(bag) >> 32
        played.append(move := bag[drawn])
        cell = cell_for_move(rules, state, move)
        state |= mover << 2 * cell
        if lines.line_through(state, mover, cell):
            return played, mover
        if cell == move:
            bag[drawn] = bag[-1]
            bag.pop()
        mover ^= X | O
    return played, DRAW


def _skilled_game(
    rules: Rules, cells: bytes, mover: int, skills: tuple[Skill, Skill], key: int
) -> tuple[list[int], int]:
    lookahead, played = Lookahead(rules, cells), []
    for left in range(cells.count(NONE), 0, -1):
        played.append(move := _choose(lookahead, mover, skills[mover - 1], random_at(key, left)))
        if move in lookahead.winning_moves(mover):
            return played, mover
        lookahead.play(move, mover)
        mover ^= X | O
    return played, DRAW


def _choose(lookahead: Lookahead, mover: int, skill: Skill, key: int) -> int:
    win_chance, block_chance, exponent = skill
    win, block, uniform = ((random_at(key, place) >> 11) / 2**53 for place in (1, 2, 3))
    for side, is_seen in ((mover, win < win_chance), (mover ^ (X | O), block < block_chance)):
        if is_seen and (moves := lookahead.winning_moves(side)):
            return moves[int(uniform * len(moves))]
    promises = lookahead.promises(mover, sees_every_threat=block_chance == 1)
    totals = list(accumulate(prod([float(promise)] * exponent) for promise in promises.values()))
    return list(promises)[bisect_right(totals, uniform * totals[-1])]


def _result(rules: Rules, cells: bytes, strict: bool = True) -> int:
    """Return the checkwin code, or -1 for a bad cell or, if `strict`, an unreachable board."""
    if max(cells) > O:
        return -1
    state = packed(cells)
    try:
        if strict:
            require_reachable(state, rules, Player.X)
    except InvalidBoardError:
        return -1
    winners = (side for side in (X, O) if any(line_index(rules).full_lines(state, side)))
    return next(winners, NONE if NONE in cells else DRAW)


def _observe(cells: bytes, planes: Buffer) -> None:
    mover = _mover(cells)
    planes[0::2], planes[1::2] = cells.translate(_IS[mover]), cells.translate(_IS[mover ^ (X | O)])


def _free(cells: bytes) -> bytes:
    return cells.translate(_IS[NONE])


def _mover(cells: bytes) -> int:
    """Return who is next in a game that X began."""
    return O if (len(cells) - cells.count(NONE)) % 2 else X


def _boards(rules: Rules, states: Buffer) -> Iterator[tuple[slice, bytes]]:
    cells, size = bytes(states), rules.cell_count
    for start in range(0, len(cells), size):
        yield slice(start, start + size), cells[start : start + size]


def _bytes(buffer: Buffer) -> memoryview:
    return memoryview(buffer).cast("B")
