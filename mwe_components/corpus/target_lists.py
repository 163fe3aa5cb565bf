"""Reading lists of targets."""

from pathlib import Path

from ..errors import MweError
from .files import open_text


def read_targets(path: Path) -> list[str]:
    """Read one target from each line. Blank lines and lines that start with `# ` are skipped."""
    with open_text(path) as file:
        lines = [line.strip() for line in file]
    targets = [line for line in lines if line and not line.startswith("# ")]
    if not targets:
        raise MweError(f"{path}: the file lists no targets.")
    return targets
