"""The largest things that are read. Each is held in memory whole."""

from ...errors import MweError

DOCUMENT_CHARACTERS = 50_000_000
# One line of a file, one JSON array, or the token lines of one annotated document.
RECORD_CHARACTERS = 500_000_000
# A workbook or a `.spacy` file, once decompressed.
UNPACKED_BYTES = 2_000_000_000
# A longer run without white space stays one token: spaCy would split it in quadratic time.
SPLIT_CHARACTERS = 1_000


def too_large(what: str, limit: int, unit: str = "characters") -> MweError:
    """Describe something that is past a limit."""
    return MweError(f"{what} has more than {limit:,} {unit}, which is the limit. Split it up.")
