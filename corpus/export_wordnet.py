"""Derive the package's English thesaurus, lexicon and noun classes from WordNet 3.0's files.

    python corpus/export_wordnet.py /usr/share/wordnet mwe_components/data

Each line of wordnet.tsv.gz is a word class and the one-word members of one synset. Members with a
capital letter are names or symbols ("Be" is beryllium), and are left out.

Each line of wordnet-expressions.txt.gz is an entry of several words, in lower case and with spaces
for hyphens.

Each line of wordnet-nouns.tsv.gz is a noun, the number of a lexicographer file (a broad class such
as food or communication), and a weight: the noun's senses there, plus their tagged occurrences.
"""

import gzip
import re
import sys
from collections import Counter
from pathlib import Path

# The file of adjectives holds their satellites too.
CLASSES = {"noun": "NOUN", "verb": "VERB", "adj": "ADJ", "adv": "ADV"}


def entries_of(line):
    """Return a synset's members, without markers of position such as "(p)"."""
    fields = line.split()
    return {re.sub(r"\(\w+\)$", "", word) for word in fields[4:][: 2 * int(fields[3], 16) : 2]}


def members_of(line):
    """Return a synset's plain one-word members."""
    return sorted(word for word in entries_of(line) if word.islower() and "_" not in word)


def noun_classes(database):
    """Weigh each noun's classes. A sense key is lemma%class:file:id::, where nouns are class 1."""
    weights = Counter()
    for line in (database / "data.noun").read_text("utf-8").splitlines():
        if not line.startswith(" "):
            weights.update((noun, int(line.split()[1])) for noun in members_of(line))
    for line in (database / "cntlist.rev").read_text("utf-8").splitlines():
        noun, word_class, file, *_, count = re.split("[%: ]", line)
        if word_class == "1" and (noun, int(file)) in weights:
            weights[noun, int(file)] += int(count)
    return [f"{noun}\t{file}\t{weight}" for (noun, file), weight in weights.items()]


def write(rows, path):
    text = "".join(row + "\n" for row in sorted(rows))
    path.write_bytes(gzip.compress(text.encode(), mtime=0))


def export(database, output):
    rows, expressions = set(), set()
    for suffix, word_class in CLASSES.items():
        lines = (database / f"data.{suffix}").read_text("utf-8").splitlines()
        licence = [line.strip().partition(" ")[2] for line in lines if line.startswith(" ")]
        lines = [line for line in lines if not line.startswith(" ")]
        synsets = map(members_of, lines)
        rows.update("\t".join([word_class, *words]) for words in synsets if len(words) > 1)
        entries = (re.sub("[_-]", " ", each) for line in lines for each in entries_of(line))
        expressions.update(each.lower() for each in entries if " " in each)
    write(expressions, output / "wordnet-expressions.txt.gz")
    write(rows, output / "wordnet.tsv.gz")
    write(noun_classes(database), output / "wordnet-nouns.tsv.gz")
    (output / "wordnet-LICENSE.txt").write_text("\n".join(licence) + "\n", "utf-8")


if __name__ == "__main__":
    export(*map(Path, sys.argv[1:]))
