"""The parts of a run's report and of a comparison's page."""
