"""Boards and reports as text, as pictures for notebooks, and as pixels for environments."""
