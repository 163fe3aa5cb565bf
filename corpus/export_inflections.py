"""Derive the package's irregular English forms from WordNet 3.0's exception lists.

python corpus/export_inflections.py /usr/share/wordnet mwe_components/data/en.tsv.gz
"""

import gzip
import sys
from pathlib import Path

rows = {
    f"{lemma}\t{form}\n"
    for name in ("verb.exc", "noun.exc")
    for form, *lemmas in map(str.split, Path(sys.argv[1], name).read_text("utf-8").splitlines())
    for lemma in lemmas
    if form.isalpha() and lemma.isalpha() and form != lemma
}
Path(sys.argv[2]).write_bytes(gzip.compress("".join(sorted(rows)).encode(), mtime=0))
