"""The exceptions that users are meant to see."""


class MweError(ValueError):
    """A fault in the input or the settings. The message is one line, with the cause and place."""


class NothingToTrace(MweError):
    """No target was named, and the corpus is too small or undated for a scan."""
