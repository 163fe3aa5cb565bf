"""The exceptions that users see as a message, without a traceback."""


class MweError(ValueError):
    """A fault in the input or the settings. The message is one line, with the cause and place."""


class NothingToTrace(MweError):
    """No target was named, and the corpus is too small or undated for a scan."""


def check_format(place: object, what: str, found: int, newest: int) -> None:
    """Refuse a store or a model whose format is newer than this release reads."""
    if found > newest:
        raise MweError(
            f"{place}: the {what} has format {found}, and this release reads up to {newest}. "
            "Upgrade mwe-components."
        )


def missing_extra(feature: str, extra: str) -> MweError:
    """Say how to install what a feature needs."""
    return MweError(f'{feature} needs an extra. Run: pip install "mwe-components[{extra}]"')
