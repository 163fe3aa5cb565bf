"""The one exception that users are meant to see."""


class MweError(ValueError):
    """A fault in the input or the settings. The message is one line, with the cause and place."""
