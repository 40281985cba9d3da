"""A fault of the storage has a status of its own, which Nextflow retries, and bad input has 2."""

import errno
import io
import zipfile

import pytest
from populations import sweepflow
from vcf_inputs import record, vcf_text

from sweepflow.formats import vcf_file

# Linux answers a read at the start of this file with EIO.
UNREADABLE = "/proc/self/mem"


def status(*arguments):
    with pytest.raises(SystemExit) as stop:
        sweepflow(*arguments)
    return stop.value.code


def test_a_read_that_fails_is_not_bad_input(tmp_path, capsys):
    assert status("extract", "--vcf", UNREADABLE, "--out", tmp_path / "out") == 74
    assert "not of your input" in capsys.readouterr().err
    assert status("extract", "--vcf", tmp_path / "absent", "--out", tmp_path / "out") == 2


def test_nor_is_one_that_fails_within_htslib(tmp_path, monkeypatch):
    (tmp_path / "vcf").write_text(vcf_text([record(5, "0/1 " * 12)]))
    opened = vcf_file.cyvcf2.VCF
    monkeypatch.setattr(vcf_file.cyvcf2, "VCF", lambda _: opened(UNREADABLE))
    assert status("extract", "--vcf", tmp_path / "vcf", "--out", tmp_path / "out") == 74


def test_nor_one_that_fails_within_a_stored_file(tmp_path, monkeypatch):
    class Stale(io.BytesIO):
        def read(self, *_):
            raise OSError(errno.ESTALE, "Stale file handle")

    (tmp_path / "genotypes").write_bytes(bytes(100))
    arguments = ("fit", tmp_path / "genotypes", "--out", tmp_path / "out")
    assert status(*arguments) == 2
    opened = zipfile.ZipFile
    monkeypatch.setattr(zipfile, "ZipFile", lambda _: opened(Stale(bytes(100))))
    assert status(*arguments) == 74
