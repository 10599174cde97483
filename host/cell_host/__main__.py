"""`python -m cell_host`, the form that `torchrun` starts."""

from cell_host.cli.main import main

if __name__ == "__main__":
    raise SystemExit(main())
