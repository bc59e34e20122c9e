"""Rosters and plans in users' files."""
