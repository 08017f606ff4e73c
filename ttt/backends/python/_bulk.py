"""Twin of ``csrc/bulk/``, whose headers describe the tables. Bad input makes a kernel say False."""

from ttt.backends import (
    INDEX_SHIFT,
    LEGAL_MOVES,
    O_TO_MOVE,
    REACHABLE,
    REFUSED,
    VIEW_BYTES,
    WON,
    Buffer,
    Tables,
    random_at,
)
from ttt.backends.python import checkwin as checkwin_one
from ttt.states import CELLS, DRAW, NONE, STATES, X_BITS, O, X, packed, unpacked

GAMES_PER_SLICE = 1 << 10

_NUMBERS_PER_GAME = 4  # one 64-bit number serves two moves, and a ninth move is forced
_32_BITS = (1 << 32) - 1
_ROWS = [unpacked(row, 3) for row in range(64)]


def vector_instructions() -> str:
    return "none"


def checkwin(states: Buffer, results: Buffer) -> bool:
    states = memoryview(states)
    if _has_invalid_bits(states):
        return False
    memoryview(results).cast("B")[: len(states)] = bytes(map(checkwin_one, states))
    return True


def look_up(table: Buffer, states: Buffer, answers: Buffer) -> bool:
    table, answers = memoryview(table), memoryview(answers)
    for i, state in enumerate(memoryview(states)):
        if state >= STATES or table[state] == REFUSED:
            return False
        answers[i] = table[state]
    return True


def pack(cells: Buffer, states: Buffer) -> bool:
    marks, states = bytes(cells), memoryview(states)
    if marks.translate(None, bytes((NONE, X, O))):
        return False
    for i in range(len(states)):
        states[i] = packed(marks[CELLS * i : CELLS * (i + 1)])
    return True


def unpack(states: Buffer, cells: Buffer) -> bool:
    states = memoryview(states)
    if _has_invalid_bits(states):
        return False
    grids = [_ROWS[state & 63] + _ROWS[state >> 6 & 63] + _ROWS[state >> 12] for state in states]
    memoryview(cells).cast("B")[:] = b"".join(grids)
    return True


def scores() -> memoryview:
    """Return the score of every state of a game that X began, or REFUSED.

    A score is for the side to move: 0 for a draw, else 1 + the cells still free when the game
    ends, negated for a loss. So the winner hurries and the loser holds out.
    """
    table = memoryview(bytearray([REFUSED % 256]) * STATES).cast("b")

    def minimax(state: int, player: int, free: int) -> int:
        if result := checkwin_one(state):
            best = 0 if result == DRAW else -(1 + free)
        else:
            best = REFUSED
            for shift in range(0, 2 * CELLS, 2):
                if not state >> shift & 3:
                    after = state | player << shift
                    if (score := table[after]) == REFUSED:
                        score = minimax(after, player ^ (X | O), free - 1)
                    if -score > best:
                        best = -score
        table[state] = best
        return best

    minimax(0, X, CELLS)
    return table


def play_games(slots: Buffer, start: int, key: int, games: range, *records: Buffer) -> list[int]:
    """Return the tally by checkwin code. The `records`, if given, get the moves and the results."""
    tally = [0] * 4
    for i, game in enumerate(games):
        played, result = _play_game(slots, start, key, game)
        tally[result] += 1
        if records:
            moves, results = records
            results[i] = result
            for ply in range(CELLS):
                moves[CELLS * i + ply] = played[ply] if ply < len(played) else -1
    return tally


def _play_game(slots: Buffer, link: int, key: int, game: int) -> tuple[list[int], int]:
    moves: list[int] = []
    random = 0
    while link >> 8 > DRAW:
        pair, odd = divmod(len(moves), 2)
        random = random >> 32 if odd else random_at(key, game * _NUMBERS_PER_GAME + pair)
        # The product's high half picks the slot, and its low half is still uniform.
        product = (random & _32_BITS) * (link & 15)
        slot = 3 * ((link >> 8) + (product >> 32))
        link = slots[slot + 1] if product & _32_BITS < slots[slot] else slots[slot + 2]
        moves.append(link >> 4 & 15)
    return moves, link >> 8


def tables(facts: Buffer, views: Buffer) -> Tables:
    return memoryview(facts), memoryview(views).cast("B")


def play(tables: Tables, states: Buffer, actions: Buffer, following: Buffer) -> bool:
    facts, following = tables[0], memoryview(following)
    for i, (state, action) in enumerate(zip(memoryview(states), memoryview(actions), strict=True)):
        if state >= STATES or not 0 <= action < CELLS or not facts[state] >> action & 1:
            return False
        following[i] = state | (O if facts[state] & O_TO_MOVE else X) << 2 * action
    return True


def observe(tables: Tables, states: Buffer, observations: Buffer, masks: Buffer) -> bool:
    facts, views = tables
    observations, masks = memoryview(observations).cast("B"), memoryview(masks).cast("B")
    for i, state in enumerate(memoryview(states)):
        if state >= STATES or not facts[state] & REACHABLE:
            return False
        view = views[VIEW_BYTES * (facts[state] >> INDEX_SHIFT) :]
        observations[2 * CELLS * i : 2 * CELLS * (i + 1)] = view[: 2 * CELLS]
        masks[CELLS * i : CELLS * (i + 1)] = view[2 * CELLS : VIEW_BYTES]
    return True


def step(tables: Tables, forfeit: bool, *arrays: Buffer) -> bool:
    """The `arrays` are the states, the actions and the fields of a `Step`, in any shape."""
    states, actions, observations, masks, following, rewards, done, final_states = arrays
    facts = tables[0]
    for i, (state, action) in enumerate(zip(memoryview(states), memoryview(actions), strict=True)):
        if not 0 <= action < CELLS:
            return False
        if facts[state] >> action & 1:
            state |= (O if facts[state] & O_TO_MOVE else X) << 2 * action
            reward, over = 1 if facts[state] & WON else 0, not facts[state] & LEGAL_MOVES
        elif forfeit:
            reward, over = -1, True
        else:
            return False
        final_states[i], rewards[i], done[i] = state, reward, over
        following[i] = 0 if over else state
    return observe(tables, following, observations, masks)


def _has_invalid_bits(states: memoryview) -> bool:
    """Return whether any state has a 11 cell, or does not fit 18 bits."""
    return any(state & state >> 1 & X_BITS or state >= STATES for state in states)
