"""Proofs that others can check. ``docs/certificates.md`` gives their format."""

import gzip
import os
from collections.abc import Generator
from contextlib import closing, nullcontext

from ttt import checker
from ttt._runtime.control import Deadline, checkpoint
from ttt._runtime.files import replacing
from ttt.backends import Reply
from ttt.backends.chosen import prover as backend
from ttt.backends.fast_paths import MOST_SOLVABLE_CELLS, serves
from ttt.board import Board, as_board
from ttt.errors import InvalidBoardError
from ttt.player import Player
from ttt.proof import Proof, proof_of
from ttt.rules import Rules, refusal, require_plain
from ttt.solver import checked_limits
from ttt.solver.search import DEFAULT_MEMORY, ProofNumberSearcher, bitboards

_INDEX_SHARE = 4  # of the memory, one part in so many finds lemmas again, and the rest proves
_GZIP_LEVEL = 3


def certify(
    board: Board,
    path: str | os.PathLike[str],
    *,
    time_limit: float | None = None,
    threads: int = 1,
    memory: int | None = None,
) -> Proof:
    """Do as `prove` does, and write a certificate of the result, as gzip if `path` ends in ``.gz``.

    The file is written whole or not at all. The limits cover the writing too. Raises `ValueError`
    beyond 64 cells, and for rules that are not plain.
    """
    board, deadline = as_board(board), Deadline(time_limit)
    require_certifiable(board.rules, "certify", "ttt.prove")
    memory, threads = checked_limits(memory, threads)
    memory = memory or DEFAULT_MEMORY
    searcher = ProofNumberSearcher(deadline.check, memory - memory // _INDEX_SHARE, threads)

    is_gzip = os.fsdecode(path).endswith(".gz")
    with (
        replacing(path) as draft,
        gzip.GzipFile("", "wb", _GZIP_LEVEL, draft, 0) if is_gzip else nullcontext(draft) as file,
    ):
        winner, move = (board.winner, None) if board.is_over else searcher.verdict(board)
        result = "draw" if winner is None else winner
        file.write(f"{checker.FIRST_LINE}\nboard {board.notation}\nwinner {result}\n".encode())
        if board.is_over:
            file.write(_of_finished_game(board).encode())
            return Proof(winner, None, 0)

        prover = searcher.prover
        assert isinstance(prover, backend.Prover)
        with (
            closing(prover),
            closing(backend.Certifier(prover, bool(winner), memory // _INDEX_SHARE)) as writer,
            closing(_lemmas_and_claims(writer, board, winner)) as slices,
        ):
            for text in slices:
                if writer.count > checker.MOST_LEMMAS:
                    raise ValueError(f"the proof takes more than {checker.MOST_LEMMAS:,} lemmas")
                file.write(text)
                checkpoint(prover.nodes)
                deadline.check()
            return proof_of(board, (winner, move), prover.nodes)


def verify(path: str | os.PathLike[str]) -> tuple[Board, Player | None]:
    """Check a certificate, and return its board and who wins there, or ``None`` for a draw.

    Raises `InvalidCertificateError` unless the file establishes just that.
    """
    notation, winner = checker.check(path, checkpoint)
    try:
        return Board.parse(notation), None if winner == "draw" else Player[winner]
    except InvalidBoardError as error:  # the checker does not ask whether a game can end so
        raise checker.InvalidCertificateError(f"line 2: {error}") from None


def require_certifiable(rules: Rules, feature: str, instead: str) -> None:
    require_plain(rules, feature, instead)
    if not serves("certifier", rules):
        size = f"{rules.rows}x{rules.cols}"
        raise refusal(f"{feature} is for at most {MOST_SOLVABLE_CELLS} cells, not {size}", instead)


def _of_finished_game(board: Board) -> str:
    if board.winner:
        line = sum(1 << cell for cell in board.winning_line)
        return f"line {line:x} 0\nclaim {board.winner} 1\n"
    x, o = bitboards(board, Player.X)
    return f"pairs {x:x} 0\npairs {o:x} 0\nclaim X 2\nclaim O 1\n"


def _lemmas_and_claims(
    writer: backend.Certifier, board: Board, winner: Player | None
) -> Generator[bytes, None, None]:
    replies: dict[Player, Reply] = {}
    for player in [winner] if winner else [board.turn.other, board.turn]:
        if replies and not board.state:
            # What holds for the second player holds for the first, who is a mark ahead.
            replies[player] = replies[player.other]
        else:
            marks = bitboards(board, player)
            replies[player] = yield from writer.lemmas(*marks, player is board.turn)
    for player, (move, lemma) in sorted(replies.items()):
        distance = writer.count + 1 - lemma
        yield f"claim {player} {'' if move is None else f'{move}:'}{distance}\n".encode()
