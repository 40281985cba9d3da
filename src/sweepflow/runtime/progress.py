"""Progress: a bar on a terminal, and elsewhere a line in the log now and then."""

import logging
import operator
import time
from collections.abc import Iterable, Iterator
from typing import Self, TypeVar

from tqdm import tqdm

logger = logging.getLogger(__name__)

Item = TypeVar("Item")

SECONDS_BETWEEN_LINES = 30


class Progress:
    # A worker leaves it to its parent.
    is_shown = True

    def __init__(self, description: str, unit: str, total: int | None = None) -> None:
        hidden = None if Progress.is_shown else True
        self._bar = tqdm(
            desc=description, unit=f" {unit}", total=total, disable=hidden, leave=False
        )
        self._description, self._unit, self._total, self._done = description, unit, total, 0
        self._started = self._logged = time.monotonic()

    def add(self, count: int) -> None:
        self._bar.update(count)
        self._done, now = self._done + count, time.monotonic()
        if self._bar.disable and now - self._logged >= SECONDS_BETWEEN_LINES:
            self._logged, total = now, f" of {self._total:,}" if self._total else ""
            done, elapsed = f"{self._done:,}{total}", tqdm.format_interval(now - self._started)
            logger.info("%s: %s %s after %s.", self._description, done, self._unit, elapsed)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._bar.close()


def progress(
    items: Iterable[Item], description: str, unit: str, total: int | None = None
) -> Iterator[Item]:
    with Progress(description, unit, total or operator.length_hint(items) or None) as shown:
        for item in items:
            yield item
            shown.add(1)
