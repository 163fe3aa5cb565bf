"""What the page says about its columns, and about the parts of a candidate's score."""

COLUMNS = {
    "rank": "Its place in the whole table.",
    "expression": "As it is most often written. Its other inflected forms stand below it.",
    "pattern": "An n-gram is a run of words. The others are pairs in a grammatical relation.",
    "count": "How often it occurs.",
    "documents": "How many documents have it.",
    "score": "How much it looks like a fixed expression, from all the evidence together.",
    "npmi": "How strongly its words attract each other: 0 by chance, and 1 if never apart.",
    "log_likelihood": "G², the evidence that it is more frequent than chance would make it.",
    "m_z": "How far it stands out from its rivals, in standard deviations.",
    "compositionality": "How much its contexts resemble those of its words. Idioms are low.",
    "listed": "Whether the lexicon has it.",
    "rivals": "What the corpus has with a synonym in place of one word, and how often.",
    "trend": "Whether it is new, vanished, came and went, or doubled or halved in frequency.",
    "first": "The date of its first occurrence.",
    "established": "From when a new expression was in three documents of a period.",
    "log_ratio": "The later frequency over the earlier: 1 is twice as high, and −1 half.",
    "replaces": "A rival that fell as this one rose.",
    "complete": "Whether it is a whole phrase, as far as the corpus shows.",
}
KEY_COLUMNS = COLUMNS | {
    "rank": "Its place in its group.",
    "group": "The documents that use it more than the others do.",
    "count": "How often it occurs in the group.",
    "documents": "How many of the group's documents have it.",
    "per_million": "Its occurrences in each million words of the group.",
    "log_ratio": "Its frequency in the group over that in the rest: 1 is twice, and 2 four times.",
    "log_likelihood": "G², the evidence that the group uses it more.",
}
OTHER_MEASURE = "The measure that the candidates were ranked by."

# What each part says when it raises a score, and when it lowers one.
REASONS = {
    "association": ("Its words attract each other strongly", "Its words often occur apart"),
    "frequency": ("It is frequent, and in many documents", "It is rare, or in few documents"),
    "substitutability": ("Synonyms seldom replace its words", "It does not stand out from rivals"),
    "fixedness": ("Its words keep to one form", "Its words inflect freely"),
    "adjacency": ("Its words stay together", "Other words often come between its own"),
    "wholeness": ("It stands on its own", "It is often a piece of a longer phrase or word"),
    "word_length": ("Its words are short, as those of idioms are", "Its words are long"),
    "name": ("It is no name", "It is written like a name"),
    "noise": (
        "It is ordinary text",
        "It looks like a heading, a foreign phrase or a scanning error",
    ),
    "function_words": (
        "It does not rest on everyday words",
        "It starts or ends with an everyday word, such as “the”",
    ),
    "preposition": ("It is a preposition with a word that keeps to it", "It has no preposition"),
    "closing": ("It often ends a phrase", "It seldom ends a phrase"),
    "inflection": ("It is in its base form, or has a strong variant", "It is an inflected form"),
}
