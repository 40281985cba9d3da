"""Equal classes, and the split into training, validation and test sets."""

import numpy as np

from sweepflow.core.errors import InputError
from sweepflow.core.frames import CLASSES, WINDOWS_PER_FRAME
from sweepflow.features.rows import Features, TrainingSet

LEAST_PER_CLASS = 20
# Of every ten examples in a class.
_SPLITS = np.array(["training"] * 8 + ["validation", "test"])


def sweep_windows(features: Features, column: str = "position") -> np.ndarray:
    """The window that holds each row's sweep: -1 and 11 are beyond the frame, NaN is unknown."""
    if column not in features.columns or features.definition.window_size is None:
        return np.full(len(features), np.nan)
    windows = np.floor(features.columns[column] / features.definition.window_size)
    return np.clip(windows, -1, WINDOWS_PER_FRAME)


def balance(features: Features, seed: int) -> TrainingSet:
    """Draw as many of each class as the rarest has, without replacement, and add a `split`.

    Linked examples are taken from the positions in turn. A replicate that is given twice is used
    once, and the order in which they are given changes nothing.
    """
    source = features.source
    if features.purpose != "training":
        raise InputError(
            f"{source}: these are {features.purpose} frames, which must take no part in "
            "training. Give the features of `sweepflow simulate` without --null."
        )
    generator = np.random.default_rng(seed)
    _, distinct = np.unique(features.identities(), return_index=True)
    strata = np.nan_to_num(sweep_windows(features))
    queues = {}
    for label in CLASSES:
        rows = generator.permutation(distinct[features.columns["label"][distinct] == label])
        turns = np.empty(len(rows), dtype=np.int64)
        for stratum in np.unique(strata[rows]):
            members = strata[rows] == stratum
            turns[members] = np.arange(members.sum())
        queues[label] = rows[np.argsort(turns, kind="stable")]
    count = min(len(queue) for queue in queues.values())
    if count < LEAST_PER_CLASS:
        found = ", ".join(f"{len(queue):,} {label}" for label, queue in queues.items())
        raise InputError(
            f"{source}: training needs at least {LEAST_PER_CLASS} replicates of each class, but "
            f"there are {found}. Simulate more; ms files need --class when they are featurized."
        )
    # Sorting by position before dealing gives each set its share of every position.
    chosen = [
        queue[:count][np.argsort(strata[queue[:count]], kind="stable")] for queue in queues.values()
    ]
    result = features.take(np.concatenate(chosen))
    split = np.tile(np.resize(_SPLITS, count), len(CLASSES))
    columns = result.columns | {"split": split}
    return TrainingSet(result.definition, result.arrays, columns, result.origins, source=source)
