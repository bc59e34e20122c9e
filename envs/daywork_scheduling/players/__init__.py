"""The baselines, the oracle and the cheats."""
