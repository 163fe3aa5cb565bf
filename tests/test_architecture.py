import ast
from importlib.util import resolve_name
from pathlib import Path

import pytest

PACKAGE = Path(__file__).parent.parent / "mwe_components"
# Each layer may import those below it. Layers on one line may not import each other.
LAYERS = [
    "__main__",
    "cli",
    "__init__",
    "api",
    "output report scan",
    "pipeline",
    "evaluation",
    "discovery usage",
    "diagnostics frequency",
    "semantics",
    "corpus",
    "matching",
    "annotations",
    "parallel spacy_layouts",
    "settings",
    "arrays errors",
]
DEPTHS = {name: depth for depth, names in enumerate(LAYERS) for name in names.split()}
STATISTICS = [
    "discovery/association.py",
    "discovery/thesaurus/substitutability.py",
    "usage/verdict/change.py",
    "usage/verdict/course.py",
    "usage/verdict/clusters.py",
    "usage/fit/mixture.py",
    "frequency/trends.py",
]


def imports_of(path):
    package = ".".join(path.relative_to(PACKAGE.parent).parts[:-1])
    for node in ast.walk(ast.parse(path.read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            module = resolve_name("." * node.level + (node.module or ""), package)
            yield from (f"{module}.{alias.name}" for alias in node.names)


def test_imports_point_down():
    upward = []
    for path in PACKAGE.rglob("*.py"):
        own = path.relative_to(PACKAGE).parts[0].removesuffix(".py")
        for name in imports_of(path):
            top, layer = [*name.split("."), "__init__"][:2]
            if top == PACKAGE.name and layer not in (own, "__version__"):
                upward += [(path.name, name)] * (DEPTHS[layer] <= DEPTHS[own])
    assert upward == []


@pytest.mark.parametrize("name", STATISTICS)
def test_statistics_know_neither_spacy_nor_pandas(name):
    assert not {each.split(".")[0] for each in imports_of(PACKAGE / name)} & {"spacy", "pandas"}
