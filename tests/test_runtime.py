"""Cores, progress in a log, and where compiled kernels are kept."""

import logging
import tempfile

import pytest

from sweepflow.runtime import compiled, options, progress


@pytest.mark.parametrize(
    ("listing", "files", "cores"),
    [
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "400000 100000", "a/b/cpu.max": "max 100000"}, 4),
        ("0::/a", {"a/cpu.max": "max 100000"}, 16),
        (
            "3:cpu,cpuacct:/x",
            {"cpu,cpuacct/cpu.cfs_quota_us": "50", "cpu,cpuacct/cpu.cfs_period_us": "100"},
            1,
        ),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 16),
    ],
)
def test_a_control_groups_quota_limits_the_cores(tmp_path, monkeypatch, listing, files, cores):
    monkeypatch.setattr(options.os, "sched_getaffinity", lambda _: range(16), raising=False)
    named = {f"sys/fs/cgroup/{name}": text for name, text in files.items()}
    for name, text in (named | {"proc/self/cgroup": listing}).items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert options.available_cores(tmp_path) == cores


def test_long_work_leaves_a_line_in_the_log_now_and_then(monkeypatch, caplog):
    clock = [0]
    monkeypatch.setattr(progress.time, "monotonic", lambda: clock[0])
    with caplog.at_level(logging.INFO, "sweepflow"):
        for _ in progress.progress(range(7), "Fitting", "rounds"):
            clock[0] += 12
    assert caplog.messages == [
        "Fitting: 3 of 7 rounds after 00:36.",
        "Fitting: 6 of 7 rounds after 01:12.",
    ]


def test_each_type_of_node_keeps_its_kernels_beside_a_read_only_installation(tmp_path, monkeypatch):
    def folder_on(processor):
        monkeypatch.setattr(compiled, "PROCESSOR", processor)
        return compiled._cache_folder.__wrapped__(tmp_path)

    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    folder_on("old").mkdir(parents=True)
    monkeypatch.setattr(compiled, "_is_writable", lambda _: False)
    kept = folder_on("new")
    assert kept == folder_on("new") != folder_on("newer")
    kept.parent.chmod(0o777)
    assert folder_on("new").parent != kept.parent
