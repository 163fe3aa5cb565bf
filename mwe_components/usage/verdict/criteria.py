"""The verdicts, and the constants that decide them besides `min_effect` and the q-value."""

EMERGED, FADED, SHIFTED = CHANGES = "emerged", "faded", "shifted"
STABLE, INSUFFICIENT = "stable", "insufficient"
VERDICTS = (*CHANGES, STABLE, INSUFFICIENT)
DIFFER, ALIKE = "differ", "alike"  # of groups, for which the evidence may also be insufficient

# Whether anything changed.
STANDARD_ERRORS = 2.0  # taken off a change in share before its effect is computed
NEAR_MISS = 0.6  # of `min_effect`, from which an expression is not called stable
TYPICAL_DISTANCE = 0.4  # between two senses of one expression
STABLE_SHARE = 1 / 3  # `stable` needs data enough to show a new usage with this share

# When a usage came or went.
ABSENT, ESTABLISHED = 0.1, 0.9  # a usage's share in each state, as a fraction of its peak share
LEAST_SUPPORT = 4.0  # the log likelihood that a change of state must gain
FEWEST_ABSENT = 4  # documents that an absence must span
STRAY_SHARE = 0.1  # of all lines, which an absent usage may have
MOST_STRAYS = 1 / 3  # if strays are above that share, the most of the usage's lines they may be
LEAST_RISE = 4.0  # the factor by which its share must rise from absent to established
ONSET_FIRST = 3.0  # `faded` is the verdict only if the end is this many times any onset's size
WITHIN_GROUPS = 0.5  # of a change in share, which must remain when groups are held constant
