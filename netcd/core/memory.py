"""Available memory, and checks before large allocations."""

from pathlib import Path, PurePosixPath

from netcd.errors import InputError

_SHARE_OF_MEMORY = 0.5


def machine_memory(root: Path = Path("/")) -> int:
    """Physical memory, or the tightest limit of this process's control groups if that is less."""
    import psutil

    limits = [psutil.virtual_memory().total]
    membership, mount = root / "proc/self/cgroup", root / "sys/fs/cgroup"
    for line in membership.read_text().splitlines() if membership.exists() else ():
        group = PurePosixPath(line.split(":", 2)[2].lstrip("/"))
        for level in (group, *group.parents):
            version_1 = mount / "memory" / level / "memory.limit_in_bytes"
            for file in (mount / level / "memory.max", version_1):
                if file.exists() and (limit := file.read_text().strip()).isdigit():
                    limits.append(int(limit))
    return min(limits)


def has_room(size: float) -> bool:
    return size <= machine_memory() * _SHARE_OF_MEMORY


def check_memory(what: str, entries: float, bytes_each: int, hint: str) -> None:
    """`bytes_each` counts the working copies too."""
    if not has_room(needed := entries * bytes_each):
        raise InputError(
            f"{what} would have about {float(f'{entries:.2g}'):,.0f} entries and need "
            f"{needed / 1e9:,.0f} GB, over half of this machine's memory.",
            hint,
        )
