"""The game, with its generator, score and text."""
