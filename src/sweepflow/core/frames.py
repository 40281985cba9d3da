"""The geometry of a frame, and the classes that its central window can have."""

from collections.abc import Sequence

WINDOWS_PER_FRAME = 11
CENTRAL_WINDOW = WINDOWS_PER_FRAME // 2

CLASSES = ("hard", "soft", "linked_hard", "linked_soft", "neutral")
SWEEP_CLASSES = ("hard", "soft")
# Of a model that only tells a central sweep, hard or soft, from neutrality.
TWO_CLASSES = ("sweep", "neutral")
CLASSES_BY_NUMBER = {5: CLASSES, 2: TWO_CLASSES}


def sweep_columns(classes: Sequence[str]) -> int:
    """How many of the classes, from the first on, are a sweep in the central window."""
    return sum(name in (*SWEEP_CLASSES, "sweep") for name in classes)


# The status of a window that can be given a class.
OK = "ok"
