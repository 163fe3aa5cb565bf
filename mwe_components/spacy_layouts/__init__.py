"""All that relies on how spaCy lays out its data, which spaCy does not promise to keep.

Each module is a measured shortcut. `tests/spacy_layouts` compares it with spaCy's public
interface, and says which one a new release of spaCy has broken.
"""
