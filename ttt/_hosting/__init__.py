"""Loads the bots that a command names, and runs each in a process of its own."""
