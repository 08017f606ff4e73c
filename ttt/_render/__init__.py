"""Drawing for notebooks, reports and environments. `Board` calls it, so it takes a `BaseBoard`."""
