"""The search for the best roster. Serving never imports it."""
