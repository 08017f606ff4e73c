"""PettingZoo and Gymnasium environments. Needs the ``rl`` extra.

Importing this module registers ``ttt/TicTacToe-v0`` with Gymnasium, and with PettingZoo if that
has a registry.

>>> import gymnasium
>>> env = gymnasium.make("ttt.envs:ttt/TicTacToe-v0", opponent="classic", side="X")
>>> observation, info = env.reset(seed=0)
>>> env.step(6)[0]["action_mask"].tolist()
[1, 1, 1, 1, 0, 1, 0, 1, 1]
"""

# A missing extra must be explained before it is imported.
# ruff: noqa: E402
from ttt._runtime.checks import require_extra as _require_extra

_require_extra(__name__, "rl", "gymnasium", "pettingzoo", "numpy")

import gymnasium as _gymnasium
import pettingzoo as _pettingzoo

from ttt.envs.aec import TicTacToeAECEnv as TicTacToeAECEnv
from ttt.envs.aec import aec_env
from ttt.envs.gym import Opponent as Opponent
from ttt.envs.gym import Streams as Streams
from ttt.envs.gym import TicTacToeEnv as TicTacToeEnv
from ttt.envs.gym import TicTacToeVectorEnv as TicTacToeVectorEnv

__all__ = ["aec_env"]


# The environment checks its own use. A wrapper would cost time and hide `action_masks`.
_gymnasium.register(
    "ttt/TicTacToe-v0",
    entry_point="ttt.envs:TicTacToeEnv",
    vector_entry_point="ttt.envs:TicTacToeVectorEnv",
    order_enforce=False,
    disable_env_checker=True,
)
if hasattr(_pettingzoo, "register"):
    _pettingzoo.register("aec", "ttt/TicTacToe-v0", aec_env)
