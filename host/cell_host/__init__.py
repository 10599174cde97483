"""The workstation's side of CELL: train, export, sync, score and report."""
