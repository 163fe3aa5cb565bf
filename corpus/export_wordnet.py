"""Derive the package's English thesaurus from WordNet 3.0's database files.

    python corpus/export_wordnet.py /usr/share/wordnet mwe_components/discovery/data

Each line of the result is a word class and the one-word members of one synset. Members with a
capital letter are names or symbols ("Be" is beryllium), and are left out.
"""

import gzip
import re
import sys
from pathlib import Path

# The file of adjectives holds their satellites too.
CLASSES = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}


def members_of(line):
    """Return a synset's plain one-word members, without markers of position such as "(p)"."""
    fields = line.split()
    words = {re.sub(r"\(\w+\)$", "", word) for word in fields[4:][: 2 * int(fields[3], 16) : 2]}
    return sorted(word for word in words if word.islower() and "_" not in word)


def export(database, output):
    rows = set()
    for suffix, word_class in CLASSES.items():
        lines = (database / f"data.{suffix}").read_text("utf-8").splitlines()
        licence = [line.strip().partition(" ")[2] for line in lines if line.startswith(" ")]
        synsets = (members_of(line) for line in lines if not line.startswith(" "))
        rows.update("\t".join([word_class, *words]) for words in synsets if len(words) > 1)
    text = "".join(row + "\n" for row in sorted(rows))
    (output / "wordnet.tsv.gz").write_bytes(gzip.compress(text.encode(), mtime=0))
    (output / "wordnet-LICENSE.txt").write_text("\n".join(licence) + "\n", "utf-8")


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
