"""Many games between agents."""

from ttt.simulation.matches import Tally, simulate
from ttt.simulation.tournaments import Standings, tournament

__all__ = ["Standings", "Tally", "simulate", "tournament"]
