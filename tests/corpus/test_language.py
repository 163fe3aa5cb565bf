import pandas as pd
import pytest

import mwe_components as mwe

FRENCH = "Le gouvernement a promis que l'état de droit serait le même pour tous."
WELSH = "Mae'r llywodraeth wedi addo y bydd y gyfraith yr un fath i bawb yng Nghymru."


@pytest.mark.parametrize(
    ("text", "lang", "said"),
    [
        (FRENCH, "fr", "as French (fr)"),
        (f'<div class="the main text of the page">{FRENCH}</div>', "fr", "as French (fr)"),
        ("Jeg har ikke lyst til å gjøre det nå, men kanskje senere i kveld.", "nb", "(nb)"),
        (WELSH, "xx", "as Welsh (xx). spaCy has no rules"),
        ("The government has promised to cut red tape.", "en", ""),
        ("w1 w2 \0 w3", "en", ""),
    ],
)
def test_the_language_is_detected_and_named(caplog, tmp_path, text, lang, said):
    assert mwe.annotate(pd.DataFrame({"text": [text]}), tmp_path / "store").lang == lang
    assert said in caplog.text and bool(said) == bool(caplog.text)


def test_a_named_language_is_not_questioned(caplog, jsonl):
    assert next(mwe.read(jsonl([FRENCH]), lang="en")).lang_ == "en" and not caplog.text


def test_token_lines_and_their_dates_are_read_in_their_language(saved):
    lines = "".join(f"{word}\n" for word in FRENCH.split())
    [doc] = mwe.read(saved("a.vrt", f'<text date="3 février 1990">\n{lines}</text>\n'))
    assert (doc.lang_, doc._.mwe_date) == ("fr", "1990-02-03")


def test_tokenised_japanese_needs_no_tokenizer(saved, tmp_path):
    words = enumerate(["気", "を", "つける"], 1)
    lines = "".join(f"{n}\t{word}\t{word}" + "\t_" * 7 + "\n" for n, word in words)
    path = saved("a.conllu", f"# date = 1990\n{lines}\n")
    _, traced = mwe.run(path, tmp_path / "out", targets="気 を", method="lexical", min_count=1)
    assert traced.record["corpus"]["lang"] == "ja" and len(traced.occurrences) == 1
    assert mwe.tag(tmp_path / "out", path, tmp_path / "tags.csv") == 1


def test_korean_needs_no_library(jsonl):
    lines = mwe.concordance(
        jsonl(["정부는 불필요한 규제를 줄이겠다고 약속했다."]), "불필요한 규제를"
    )
    assert len(lines) == 1
