"""The generated tasks: their settings, generators, games, scores and text."""
