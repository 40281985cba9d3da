"""One pass for all populations, in any shards, gives what a pass for each does."""

import os

import numpy as np
import pysam.bcftools
import pytest
from vcf_inputs import assert_same, bcftools, record, vcf_text, write

from sweepflow import api
from sweepflow.formats.regions import TILE
from sweepflow.formats.vcf_file import VcfFile

SIZES = {"a": 5, "b": 35, "c": 6}


def messy_records(seed):
    """With missing and shallow calls, indels, third alleles, and deletions that cross tiles."""
    generator, count = np.random.default_rng(seed), sum(SIZES.values()) + 2
    genotypes = ["0|0", "0|1", "1|0", "1|1", "0|2", "./.", "0|."]
    for contig, tiles in (("1", [0, 1, 2, 3]), ("2", [40, 41, 47]), ("3", [0])):
        for tile in tiles:
            offsets = [*np.sort(generator.integers(3, TILE - 2, 40)), TILE - 1, TILE]
            for position in TILE * tile + np.array([1, *offsets]):
                calls = generator.choice(
                    genotypes, count, p=[0.6, 0.12, 0.12, 0.1, 0.01, 0.04, 0.01]
                )
                depths = generator.poisson(4, count)
                yield record(
                    position,
                    " ".join(f"{call}:{depth}" for call, depth in zip(calls, depths, strict=True)),
                    "ACGT A,AGGT"
                    if position % TILE == TILE - 1
                    else generator.choice(["A C", "A C,G"]),
                    contig=contig,
                    keys="GT:DP",
                    status=generator.choice(["PASS", "low"], p=[0.9, 0.1]),
                )


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("split")
    write(folder / "plain.vcf", vcf_text(messy_records(1), lengths=dict.fromkeys("123", 10**8)))
    pysam.tabix_index(str(folder / "plain.vcf"), preset="vcf", keep_original=True)
    bcftools("view", "-Ob", folder / "plain.vcf", out=folder / "indexed.bcf")
    pysam.bcftools.index(str(folder / "indexed.bcf"))
    names = np.random.default_rng(1).permutation([*np.repeat([*SIZES], [*SIZES.values()])])
    write(folder / "samples", "".join(f"s{at:02}\t{name}\n" for at, name in enumerate(names)))
    return folder


@pytest.mark.parametrize("region", [[], [f"1:{TILE + 1}-{3 * TILE}", f"2:{41 * TILE + 1}-"]])
@pytest.mark.parametrize("name", ["plain.vcf", "plain.vcf.gz", "indexed.bcf"])
def test_shards_of_one_pass_equal_a_pass_for_each(folder, tmp_path, name, region):
    options = {"samples": folder / "samples", "region": region, "min_depth": 2}
    shards = [
        api.split(vcf=folder / name, outdir=tmp_path / str(at), shard=at, shards=3, **options)
        for at in (1, 2, 3)
    ]
    for population in SIZES:
        found = api.extract(records=[shard[population] for shard in shards])
        alone = api.extract(vcf=folder / "plain.vcf", population=population, **options)
        assert_same(list(found.read()), list(alone.read()))
        assert found.extracted() == alone.extracted()
        assert found.counts["used"] > 50


def test_an_index_that_is_older_than_its_file_is_not_used(folder, tmp_path):
    vcf = tmp_path / "new.vcf.gz"
    pysam.tabix_compress(str(write(tmp_path / "new", vcf_text(messy_records(2)))), str(vcf))
    os.utime(write(tmp_path / "new.vcf.gz.tbi", (folder / "plain.vcf.gz.tbi").read_bytes()), (0, 0))
    shards = [api.split(vcf=vcf, outdir=tmp_path / str(at), shard=at, shards=2) for at in (1, 2)]
    assert api.extract(records=[at["all"] for at in shards]).counts == api.extract(vcf=vcf).counts


def test_the_index_of_a_file_that_has_since_grown_is_not_used(folder, tmp_path):
    assert all(VcfFile(folder / name).is_indexed for name in ("plain.vcf.gz", "indexed.bcf"))
    added = write(tmp_path / "added", record(5, "0|1 0|0 " * 24, contig="4"))
    pysam.tabix_compress(str(added), str(more := tmp_path / "more"))
    vcf = write(tmp_path / "vcf.gz", (folder / "plain.vcf.gz").read_bytes() + more.read_bytes())
    write(tmp_path / "vcf.gz.tbi", (folder / "plain.vcf.gz.tbi").read_bytes())
    shards = [api.split(vcf=vcf, outdir=tmp_path / str(at), shard=at, shards=2) for at in (1, 2)]
    assert api.extract(records=[at["all"] for at in shards]).contigs[-1].name == "4"


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ("1/a", "some shards of plain.vcf are missing"),
        ("2/a", "some shards of plain.vcf are missing"),
        ("1/a 1/a", "given twice"),
        ("1/a 1/a 2/a", "given twice"),
        ("1/a 2/b", "different populations"),
    ],
)
def test_shards_must_be_whole_and_of_one_population(folder, tmp_path, given, message):
    for at in (1, 2):
        options = {"samples": folder / "samples", "outdir": tmp_path / str(at)}
        api.split(vcf=folder / "plain.vcf", shard=at, shards=2, **options)
    with pytest.raises(api.InputError, match=message):
        api.extract(records=[tmp_path / f"{name}.records" for name in given.split()])


def test_a_polyploid_stops_its_own_population_alone(tmp_path):
    calls = ["0/1 0/0 0/0 1/1 0/0 " * 2, "0/1 0/0 0/0 1/1 0/0 0/1 0/0/1 0/0 0/0 0/0"]
    vcf = write(tmp_path / "vcf", vcf_text(record(at + 1, each) for at, each in enumerate(calls)))
    samples = write(tmp_path / "s", "".join(f"s{at:02}\t{'ab'[at // 5]}\n" for at in range(10)))
    paths = api.split(vcf=vcf, samples=samples, outdir=tmp_path)
    assert api.extract(records=paths["a"]).counts["used"] == 2
    with pytest.raises(api.InputError, match="sample s06 is polyploid at 1:2"):
        api.extract(records=paths["b"])
    with pytest.raises(api.InputError, match="--region cannot apply to --records"):
        api.extract(records=paths["a"], region="1")
