import pytest

import mwe_components as mwe


@pytest.fixture
def saved(tmp_path):
    """Write a file exactly as given."""

    def save(name, content, encoding="utf-8"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode(encoding))
        return path

    return save


@pytest.fixture
def documents():
    """Read a source as (id, date, text)."""

    def read(source, **options):
        return [(doc._.mwe_id, doc._.mwe_date, doc.text) for doc in mwe.read(source, **options)]

    return read
