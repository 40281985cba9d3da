"""Default runs on public genotypes, judged by sweeps and gaps that are known in them."""

import argparse
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import cyvcf2

from sweepflow.core.errors import InputError
from sweepflow.runtime.output import whole_file
from validation.verification.runs import CACHE, Finding, Result, default_run
from validation.verification.variants import mean_rank

_LCT = "human_LCT_chr2_134-140Mb_CEU25_GRCh37"
_EDAR = "human_EDAR_chr2_108-111Mb_CHB_YRI_FIN_GRCh37"
_CHR21 = "human_background_chr21_40-48Mb_CEU42_GRCh37"
_HUMAN = (
    ("LCT", _LCT, "CEU", "chr2"),
    ("chr21", _CHR21, "CEU", "chr21"),
    ("EDAR-CHB", _EDAR, "CHB", "chr2"),
    ("EDAR-YRI", _EDAR, "YRI", "chr2"),
    ("EDAR-FIN", _EDAR, "FIN", "chr2"),
)
WAYS = ("as-is", "mask-and-map", "segregating-only")
# rs4988235 and rs3827760, 1-based.
_FAVOURED = {"LCT": 136_608_646, "EDAR-CHB": 109_513_601}
_GENES = {"LCT": "MCM6", "EDAR-CHB": "EDAR"}


def _segregating_only(vcf: Path, samples: Path, population: str) -> Path:
    path = CACHE / f"{population}-{vcf.name}"
    if not path.exists():
        rows = [line.split() for line in samples.read_text().splitlines()]
        reader = cyvcf2.VCF(str(vcf), samples=[row[0] for row in rows if row[1] == population])
        with whole_file(path) as scratch:
            writer = cyvcf2.Writer(str(scratch), reader, mode="wz")
            for record in reader:
                calls = record.genotype.array()[:, :2]
                if calls.min() != calls.max():
                    writer.write_record(record)
            writer.close()
    return path


def _peaks(rows: list[dict[str, str]]) -> list[float]:
    return [round(int(row["peak"]) / 1e6, 3) for row in rows]


def _human_passes(case: str, result: Result) -> bool:
    peaks = _peaks(result.regions)
    if case == "chr21":
        return len(peaks) <= 1 and result.neutral_share >= 0.8
    if case == "LCT":
        return 1 <= len(peaks) <= 3 and 136.0 <= peaks[0] <= 136.8
    if any(110.1 <= peak <= 110.2 or 110.5 <= peak <= 110.8 for peak in peaks):
        return False
    if case == "EDAR-CHB":
        return 1 <= len(peaks) <= 2 and 108.9 <= peaks[0] <= 109.6
    return not any(108.9 <= peak <= 109.6 for peak in peaks)


def _human_run(
    options: argparse.Namespace, way: str, case: str, stem: str, population: str, contig: str
) -> Result:
    vcf, samples = (options.data / f"real/{stem}.{end}" for end in ("vcf.gz", "pops.tsv"))
    inputs: dict[str, Any] = {"samples": samples, "population": [population]}
    if contig == "chr2":
        inputs["genes"] = options.data / "formats/annotation/genes_LCT_EDAR_regions_hg19.bed"
    if way in ("mask-and-map", "phased"):
        inputs["mask"] = options.data / f"formats/masks/PilotMask_{contig}.GRCh37.fasta.gz"
        inputs["genetic_map"] = options.data / f"formats/maps/genetic_map_GRCh37_{contig}.txt.gz"
        inputs["phased"] = way == "phased"
    elif way == "segregating-only":
        vcf = _segregating_only(vcf, samples, population)
    return default_run(f"{case}-{way}", vcf, options.threads, **inputs)


def check_known_loci(options: argparse.Namespace) -> Iterator[Finding]:
    """Each must be the only region, with an interval that holds the favoured variant."""
    if not (options.data / "real").is_dir():
        yield Finding(None, f"known loci: skipped, as {options.data} is absent")
        return
    for case, *data in (each for each in _HUMAN if each[0] in _FAVOURED):
        for way in (*WAYS[:2], "phased"):
            regions = _human_run(options, way, case, *data).regions
            spans = [(int(row["position_low"]), int(row["position_high"])) for row in regions]
            held = [low < _FAVOURED[case] <= high + 1 for low, high in spans]
            found = [(row["peak"], row["class"], row["q_value"]) for row in regions]
            yield Finding(held == [True], f"{case}, {way}: {found}, in {spans}")


def check_known_variants(options: argparse.Namespace) -> Iterator[Finding]:
    """In the first region: the rank of the favoured variant, and of the gene that holds it."""
    if not (options.data / "real").is_dir():
        yield Finding(None, f"known variants: skipped, as {options.data} is absent")
        return
    for case, *data in (each for each in _HUMAN if each[0] in _FAVOURED):
        for way in (WAYS[0], "phased"):
            result = _human_run(options, way, case, *data)
            rows = [row for row in result.table("variants") if row["region"] == "1"]
            scores = {int(row["position"]): float(row["probability"]) for row in rows}
            own = next((row for row in rows if int(row["position"]) == _FAVOURED[case]), None)
            genes = [(row["gene"], row["probability"]) for row in result.table("genes")]
            place = [name for name, _ in genes].index(_GENES[case])
            names = ("variant_status", "variant", "credible_set", "p_credible_set", "p_fixed")
            yield Finding(
                None,
                f"{case}, {way}: {[[row[at] for at in names] for row in result.regions]}; rank "
                f"{mean_rank(scores, _FAVOURED[case]):g} of {len(rows)}, {own}; gene {place + 1} "
                f"of {len(genes)}, {genes[place]}, after {genes[: min(place, 5)]}",
            )


def check_human(options: argparse.Namespace) -> Iterator[Finding]:
    if not (options.data / "real").is_dir():
        yield Finding(None, f"human data: skipped, as {options.data} is absent")
        return
    for case, *data in _HUMAN:
        for way in WAYS:
            result = _human_run(options, way, case, *data)
            yield Finding(
                result.called and _human_passes(case, result),
                f"{case}, {way}: {result}; peaks in Mb {_peaks(result.regions)}",
            )


@dataclass(frozen=True)
class _Set:
    """locus: a published one, as its contig, start and end. expected: what should become of it."""

    stem: str
    population: str | None = None
    locus: tuple[str, int, int] | None = None
    expected: Literal["called", "leads", "not called"] | None = None


_CHINOOK, _RUN_TIMING = (
    "chinook_GREB1L_chr28_5Mb_lowcov_imputed",
    ("NC_037124.1", 12_260_000, 12_290_000),
)
_SETS = (
    _Set("plasmodium_PNG_Pf3k_genome", "PNG_moi1", ("Pf3D7_07_v3", 403_222, 406_317), "called"),
    _Set(_CHINOOK, "Trinity_River_Hatchery_Spring", _RUN_TIMING, "leads"),
    _Set(_CHINOOK, "Feather_River_Hatchery_Spring", _RUN_TIMING, "leads"),
    _Set(_CHINOOK, "Butte_Creek_Spring", _RUN_TIMING, "leads"),
    _Set(_CHINOOK, "Salmon_River_Fall", _RUN_TIMING, "not called"),
    _Set("anopheles_Dgk_X_8-12Mb_Ag3", "BF", ("X", 9_200_000, 9_280_000), "leads"),
    _Set("sparrow_chr8_bactrianus19"),
    _Set("celegans_16_wild_isolates_genome"),
    _Set("drosophila_Cameroon_5arms_1Mb_each"),
    _Set("human_chr22_GEUVADIS358_common", "CEU"),
)
_MOST_SECONDS_PER_NULL = 180


def _judge_set(data: _Set, result: Result) -> Iterator[Finding]:
    nulls = 1 + len(result.summary.get("other_kinds", []))
    yield Finding(result.called, f"{data.population or data.stem}: {result}")
    yield Finding(
        result.cpu_seconds <= nulls * _MOST_SECONDS_PER_NULL, f"  cost, for {nulls} nulls"
    )
    for row in result.regions:
        cells = (row[name] for name in ("chrom", "start", "end", "class", "q_value", "flag"))
        yield Finding(None, f"  {' '.join(cells)}")
    if data.locus:
        contig, start, end = data.locus
        rank, row = next(
            (
                (rank, row)
                for rank, row in enumerate(result.candidates, start=1)
                if row["chrom"] == contig and int(row["start"]) < end and int(row["end"]) > start
            ),
            (None, {"q_value": "NA"}),
        )
        called = row in result.regions
        passed = {"called": called, "leads": rank == 1, "not called": not called}
        text = f"  its locus ({data.expected}): candidate {rank}, q = {row['q_value']}"
        yield Finding(passed[str(data.expected)], text)


def check_other_species(options: argparse.Namespace) -> Iterator[Finding]:
    if not (options.data / "real").is_dir():
        yield Finding(None, f"other species: skipped, as {options.data} is absent")
        return

    def population(stem: str, name: str | None) -> dict[str, Any]:
        vcf, samples = (options.data / f"real/{stem}.{end}" for end in ("vcf.gz", "pops.tsv"))
        return {"vcf": vcf} | ({"samples": samples, "population": [name]} if name else {})

    for data in _SETS:
        inputs = population(data.stem, data.population)
        name = f"{data.stem}-{data.population}"
        yield from _judge_set(data, default_run(name, threads=options.threads, **inputs))
    vgsc = "short_anopheles_Vgsc_2L_83kb_Ag1000G_p1"
    unusable = {
        "Vgsc-BFS": population(vgsc, "BFS"),
        "Vgsc-GWA": population(vgsc, "GWA"),
    }
    for name, inputs in unusable.items():
        try:
            result = default_run(name, threads=options.threads, **inputs)
        except InputError as error:
            yield Finding(True, f"{name} is refused: {error}")
        else:
            yield Finding(not result.called, f"{name}: {result}")
