"""The `cell-host` command."""
