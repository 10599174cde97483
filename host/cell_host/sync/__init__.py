"""Moving models and memories between this machine and robots."""
