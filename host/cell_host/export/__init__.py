"""From a trained network to the int8 files that a robot runs."""
