"""Progress bars, shown only on a terminal."""

from collections.abc import Iterable
from typing import TypeVar

from tqdm import tqdm

Item = TypeVar("Item")


def progress(
    items: Iterable[Item], description: str, unit: str, total: int | None = None
) -> Iterable[Item]:
    return tqdm(items, desc=description, unit=f" {unit}", total=total, disable=None, leave=False)
