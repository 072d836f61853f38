"""Makes network.weights from the search's own work: `python -m challenge.accordion._training`."""
