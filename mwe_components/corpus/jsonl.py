"""Reading JSON Lines."""

import json
from collections.abc import Iterator
from functools import lru_cache, partial
from pathlib import Path

from ..errors import MweError
from ..settings import CorpusSettings
from .files import open_text
from .rows import Fields, Text


def read_jsonl(path: Path, settings: CorpusSettings) -> Iterator[Text]:
    """Yield a text for each line that is not blank."""
    fields_among = lru_cache(partial(Fields.among, settings=settings))
    with open_text(path, settings.encoding) as file:
        for number, line in enumerate(file, 1):
            if line.isspace():
                continue
            try:
                row = json.loads(line)
                if not isinstance(row, dict):
                    raise MweError('expected an object such as {"date": "1990", "text": "..."}')
                yield fields_among(tuple(row)).read(row)
            except json.JSONDecodeError as error:
                raise MweError(
                    f"{path}, line {number}: not valid JSON ({error.msg}: column {error.pos + 1})."
                ) from None
            except MweError as error:
                raise MweError(f"{path}, line {number}: {error}.") from None
