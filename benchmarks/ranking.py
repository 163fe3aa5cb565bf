"""Redo the paper's Table 1, and compare `score` with classical measures.

python benchmarks/ranking.py DATA STORES
"""

import sys

from ranking_lists import CLASSICAL, LISTS, PAPER, folders, print_row


def interval(row, name, form):
    return "{:{form}} ({:{form}}–{:{form}})".format(
        *row[[name, f"{name}_low", f"{name}_high"]], form=form
    )


if __name__ == "__main__":
    results = {each: each.evaluate(*folders(sys.argv[1:])) for each in LISTS}
    models = ["m_b", "m_s", "m_z", "m_ze", "t_score", "score"]
    print_row("list", "candidates", "listed", "covered", *models)
    for each in PAPER:
        scores, record = results[each]
        size, gold = scores.loc["score", ["candidates", "gold"]]
        covered = f"{record['thesaurus']['covered'] / size:.0%}"
        cells = [interval(scores.loc[model], "precision", ".1%") for model in models]
        print_row(each, f"{size:,}", f"{gold / size:.1%}", covered, *cells)

    print_row("list", "best classical measure", "its average precision", "score's", "ratio")
    for each, (scores, _) in results.items():
        average = scores["average_precision"]
        best = average[CLASSICAL].idxmax()
        cells = [interval(scores.loc[name], "average_precision", ".3f") for name in (best, "score")]
        print_row(each, best, *cells, f"{average['score'] / average[best]:.2f}")
