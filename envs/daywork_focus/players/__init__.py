"""The built-in agents, and the cheats that the audit tries."""
