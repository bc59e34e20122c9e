"""Daywork inside other frameworks. Each adapter plays through `ToolSession`."""
