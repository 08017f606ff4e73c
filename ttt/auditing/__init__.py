"""Where an agent or a game went wrong: audits, reviews and puzzles."""

from ttt.auditing.audits import audit
from ttt.auditing.position_sets import puzzles
from ttt.auditing.report import Audit, Blunder, Failure, Odds, SideAudit
from ttt.auditing.reviews import Review, Verdict, review

__all__ = [
    "Audit",
    "Blunder",
    "Failure",
    "Odds",
    "Review",
    "SideAudit",
    "Verdict",
    "audit",
    "puzzles",
    "review",
]
