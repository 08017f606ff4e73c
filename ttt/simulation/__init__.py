"""Many games between agents."""

from ttt.simulation.balanced import openings
from ttt.simulation.matches import Tally, simulate
from ttt.simulation.standings import Standings
from ttt.simulation.tournaments import tournament

__all__ = ["Standings", "Tally", "openings", "simulate", "tournament"]
