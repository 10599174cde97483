"""The shipped phoneme networks. The wheel installs this folder as `cell_models`."""
