"""Fills in what the environments that earlier releases pickled lack. Loads only for those.

`migrations` finds the classes of old pickles. An old `Audit` or `Review` needs nothing here, since
each field that came later has a default.
"""

from typing import Any

import numpy as np

from ttt import batch
from ttt.envs.gym import Streams
from ttt.player import Player
from ttt.rules import STANDARD


def aec_env_state(saved: dict[str, Any]) -> dict[str, Any]:
    sides = dict(zip(saved["possible_agents"], Player, strict=True))
    return {
        "_rules": STANDARD,
        "_has_stepped": True,
        "_sides": sides,
        "_names": {side: name for name, side in sides.items()},
        "screen_height": 1000,
        "screen_scaling": None,
        **saved,
    }


def vector_env_state(saved: dict[str, Any]) -> dict[str, Any]:
    state, n = {"_rules": STANDARD, "_most_steps": None, **saved}, saved["num_envs"]
    planes, masks = batch.observe(state["_states"], rules=state["_rules"])
    state.setdefault("_planes", planes)
    if "_streams" not in saved:  # from release 1.0
        state["_streams"] = Streams(n)
        random = saved.get("_np_random") or np.random.default_rng()
        state["_streams"].seed(random.integers(1 << 63, size=n).tolist())
        state["_o_began"], state["_steps"] = np.zeros(n, np.bool_), np.zeros(n, np.int64)
        state["_masks"] = masks * ~state["_ended"][:, None]
    return state
