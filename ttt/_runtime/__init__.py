"""Plumbing that every layer shares: checks, deadlines and extras."""
