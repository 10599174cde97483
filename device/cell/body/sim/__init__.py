"""A simulated table, teacher and body, so that the whole robot runs with no hardware."""
