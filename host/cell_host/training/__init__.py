"""Training the phoneme networks."""
