"""Compiling kernels with Numba, once per installation and not once per task."""

import atexit
import contextlib
import functools
import hashlib
import inspect
import os
import shutil
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
import platformdirs
from llvmlite import binding
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])


def _processor() -> str:
    features = numba.config.CPU_FEATURES
    features = binding.get_host_cpu_features().flatten() if features is None else features
    return f"{numba.config.CPU_NAME or binding.get_host_cpu_name()} {features}"


# The type of CPU that kernels are compiled for, and its features.
PROCESSOR = _processor()


def _is_writable(folder: Path) -> bool:
    nearest = next(parent for parent in (folder, *folder.parents) if os.access(parent, os.F_OK))
    return os.access(nearest, os.W_OK)


def _of_this_node() -> Path | None:
    """A folder for what outlasts a task without a home. It holds code, so it must be the user's."""
    folder = Path(tempfile.gettempdir()) / f"sweepflow-kernels-{os.getuid()}"
    with contextlib.suppress(FileExistsError):
        folder.mkdir(mode=0o700)
    found = folder.lstat()
    return folder if (found.st_uid, found.st_mode & 0o077) == (os.getuid(), 0) else None


@functools.cache
def _cache_folder(package: Path) -> Path:
    """Where the compiled kernels of one folder of the library are kept.

    Numba notices changes only to a kernel's own file, and not to the kernels that it calls, so
    the folder's name holds a digest of them all, and of the type of CPU, since nodes may share it.
    Numba ignores a cache that it cannot write to, so that of a read-only installation is copied to
    a place where it can. If it has none for this CPU, they are compiled once and kept elsewhere.
    """
    sources = [path.read_bytes() for path in (Path(__file__), *sorted(package.glob("*.py")))]
    digest = hashlib.sha256(
        b"".join([PROCESSOR.encode(), *(at for at in sources if b"kernel" in at)])
    )
    installed = package / "__pycache__" / f"kernels-{digest.hexdigest()[:16]}"
    if _is_writable(installed):
        return installed
    private = Path(numba.config.CACHE_DIR or platformdirs.user_cache_dir("sweepflow"))
    if not installed.exists() and (kept := private if _is_writable(private) else _of_this_node()):
        return kept / installed.name
    copy = Path(tempfile.mkdtemp(prefix="sweepflow-"))
    atexit.register(shutil.rmtree, copy, ignore_errors=True)
    for source in installed.glob("*/*"):
        (copy / source.parent.name).mkdir(exist_ok=True)
        shutil.copyfile(source, copy / source.parent.name / source.name)
    return copy


def kernel(
    *, allocates: bool = True, reorders_sums: bool = False, inline: bool = False
) -> Callable[[Function], Function]:
    """Compile a function, as `@kernel()`. It may call only kernels of its own folder.

    allocates: False promises that it makes no arrays, which removes reference counting.
    reorders_sums: lets floating-point sums be vectorised. They still repeat on one type of CPU.
    """

    def compile_lazily(function: Function) -> Function:
        folder = _cache_folder(Path(inspect.getfile(function)).parent)
        users_folder, numba.config.CACHE_DIR = numba.config.CACHE_DIR, str(folder)
        try:
            compiler = numba.njit(
                cache=True,
                error_model="numpy",
                fastmath={"reassoc", "contract", "nsz"} if reorders_sums else False,
                forceinline=inline,
                _nrt=allocates,
            )
            return cast(Function, compiler(function))
        finally:
            numba.config.CACHE_DIR = users_folder

    return compile_lazily


@intrinsic
def popcount(_typing_context: Any, word: Any) -> Any:
    """The number of set bits in a uint64, as int64. For use in kernels."""

    def generate(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), generate


@intrinsic
def highest_bit(_typing_context: Any, word: Any) -> Any:
    """The place of the highest set bit in a uint64 that is not 0, as int64. For use in kernels."""

    def generate(context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        zeros = builder.ctlz(arguments[0], context.get_constant(numba.boolean, False))
        return builder.sub(context.get_constant(numba.int64, 63), zeros)

    return numba.int64(numba.uint64), generate
