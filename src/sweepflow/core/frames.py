"""The geometry of frames and segments, and the classes that a window can have."""

from collections.abc import Sequence

WINDOWS_PER_FRAME = 11
CENTRAL_WINDOW = WINDOWS_PER_FRAME // 2
# The length of fitted scenarios' simulations, and the least of any null's.
WINDOWS_PER_SEGMENT = 3 * WINDOWS_PER_FRAME
# Two sweeps are told apart only if they are more than so many windows from each other.
NEAREST_SWEEPS = 3

CLASSES = ("hard", "soft", "linked_hard", "linked_soft", "neutral")
SWEEP_CLASSES = ("hard", "soft")
# Of a model that only tells a central sweep, hard or soft, from neutrality.
TWO_CLASSES = ("sweep", "neutral")
CLASSES_BY_NUMBER = {5: CLASSES, 2: TWO_CLASSES}
# What can pass for a sweep. A window that looks like one is flagged `possible_deletion` and so on.
DECOYS = ("deletion", "inversion", "repeat")


def sweep_columns(classes: Sequence[str]) -> int:
    """How many of the classes, from the first on, are a sweep in the central window."""
    return sum(name in (*SWEEP_CLASSES, "sweep") for name in classes)


# The status of a window that can be given a class.
OK = "ok"
