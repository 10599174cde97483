"""The one exception that users are meant to see."""


class CellError(Exception):
    """Bad input or a failed part. The message is one line that names the cause."""
