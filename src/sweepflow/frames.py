"""The geometry of a frame, and the classes that its central window can have."""

WINDOWS_PER_FRAME = 11
CENTRAL_WINDOW = WINDOWS_PER_FRAME // 2

CLASSES = ("hard", "soft", "linked_hard", "linked_soft", "neutral")
SWEEP_CLASSES = ("hard", "soft")
