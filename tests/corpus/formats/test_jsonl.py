import gzip
import lzma

import pytest

import mwe_components as mwe


@pytest.mark.parametrize(("suffix", "opener"), [("", open), (".gz", gzip.open), (".xz", lzma.open)])
def test_compression_blank_lines_and_letter_case(tmp_path, suffix, opener):
    path = tmp_path / f"corpus.jsonl{suffix}"
    with opener(path, "wt", encoding="utf-8-sig") as file:
        file.write('{"ID": 7, "Year": 1650, "Text": "Árvíz\u2028tűrő"}\r\n\n{"text": "b"}')
    assert [(doc._.mwe_id, doc._.mwe_date, doc.text) for doc in mwe.read(path)] == [
        ("7", "1650", "Árvíz\u2028tűrő"),
        (None, None, "b"),
    ]


def test_named_fields(jsonl):
    path = jsonl([{"body": "a", "when": "1990-01-31T10:00:00Z", "date": "never", "key": "k"}])
    [doc] = mwe.read(path, text_field="body", date_field="when", id_field="key")
    assert (doc._.mwe_id, doc._.mwe_date, doc.text) == ("k", "1990-01-31", "a")


def test_a_marked_row_becomes_a_span(jsonl):
    [doc] = mwe.read(jsonl([{"text": "Two banks fell", "target": "bank", "start": 4, "end": 8}]))
    assert [(span.text, span.kb_id_) for span in doc.spans["mwe_ngrams"]] == [("banks", "bank")]
