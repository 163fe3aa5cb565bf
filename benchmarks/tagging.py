"""Find PARSEME's verbal expressions with a lexicon alone: `python benchmarks/tagging.py DATA`."""

import lzma
import sys
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

import spacy

import mwe_components as mwe


def expressions(lines):
    """Map each expression of a .cupt file, as its words' running numbers, to its lemmas."""
    found, sentence = defaultdict(list), 0
    rows = (line.rstrip("\n").split("\t") for line in lines if line[0].isdigit())
    for number, row in enumerate(row for row in rows if row[0].isdigit()):
        sentence += row[0] == "1"
        for code in row[10].split(";") if row[10] != "*" else ():
            found[sentence, code.split(":")[0]].append((number, row[2].lower()))
    return {tuple(n for n, _ in words): tuple(w for _, w in words) for words in found.values()}


def without_parse(source, target):
    with lzma.open(source, "rt", encoding="utf-8") as lines:
        rows = [line.split("\t") for line in lines]
    target.write_text("".join("\t".join(r[:6] + ["_", "_"] * (len(r) > 8) + r[8:]) for r in rows))
    return target


def main(data, scratch):
    train, test = (data / f"tagging/parseme-en-{part}.cupt.xz" for part in ("train", "test"))
    with lzma.open(train, "rt", encoding="utf-8") as lines:
        lexicon = set(expressions(lines).values())
    known = {tuple(sorted(lemmas)) for lemmas in lexicon}
    with lzma.open(test, "rt", encoding="utf-8") as lines:
        gold = {at for at, lemmas in expressions(lines).items() if tuple(sorted(lemmas)) in known}
    inputs = {"parsed": test, "unparsed": without_parse(test, scratch / "unparsed.cupt")}
    print("| gap | input | precision | recall | F1 |\n|---|---|---|---|---|")
    for gap, name in [(0, "parsed"), (2, "unparsed"), (2, "parsed")]:
        nlp = spacy.blank("en")
        targets = sorted(map(" ".join, lexicon))
        nlp.add_pipe("mwe_ngrams", config={"targets": targets, "lemmas": True, "gap": gap})
        nlp.to_disk(scratch / "lexicon")
        mwe.tag(scratch / "lexicon", inputs[name], scratch / "tagged.cupt")
        found = set(expressions((scratch / "tagged.cupt").read_text("utf-8").splitlines(True)))
        precision, recall = len(found & gold) / len(found), len(found & gold) / len(gold)
        f1 = 2 * precision * recall / (precision + recall)
        print(f"| {gap} | {name} | {precision:.2f} | {recall:.2f} | {f1:.2f} |")


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        main(Path(sys.argv[1]), Path(folder))
