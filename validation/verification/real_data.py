"""Default runs on public genotypes, judged by sweeps and gaps that are known in them."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import cyvcf2

from sweepflow.core.errors import InputError
from sweepflow.runtime.output import whole_file
from validation.verification.runs import CACHE, Finding, Result, default_run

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


def check_other_species(options: argparse.Namespace) -> Iterator[Finding]:
    if not (options.data / "real").is_dir():
        yield Finding(None, f"other species: skipped, as {options.data} is absent")
        return

    def population(stem: str, name: str) -> dict[str, Any]:
        vcf, samples = (options.data / f"real/{stem}.{end}" for end in ("vcf.gz", "pops.tsv"))
        return {"vcf": vcf, "samples": samples, "population": [name]}

    result = default_run(
        "Dgk-BF", threads=options.threads, **population("anopheles_Dgk_X_8-12Mb_Ag3", "BF")
    )
    on_gap = [
        r for r in result.regions if int(r["start"]) < 11_320_000 and int(r["end"]) > 11_300_000
    ]
    ranks = [rank for rank, peak in enumerate(_peaks(result.candidates), 1) if 9.2 <= peak <= 9.28]
    yield Finding(
        not on_gap,
        f"mosquito BF: {result}; peaks in Mb {_peaks(result.regions)}; candidates in "
        f"9.20-9.28 Mb rank {ranks or 'nowhere'}",
    )
    for column in ("evidence", "p_sweep"):
        usable = [row for row in result.windows if row["status"] == "ok"]
        starts = [int(row["start"]) for row in sorted(usable, key=lambda row: -float(row[column]))]
        rank = next(rank for rank, start in enumerate(starts, 1) if 9.2e6 <= start < 9.28e6)
        yield Finding(None, f"  by {column}, the best window there is {rank} of {len(starts)}")
    vgsc = "short_anopheles_Vgsc_2L_83kb_Ag1000G_p1"
    unusable = {
        "Vgsc-BFS": population(vgsc, "BFS"),
        "Vgsc-GWA": population(vgsc, "GWA"),
        "Phytophthora": {"vcf": options.data / "messy/gatk_hc_phytophthora.vcf.gz"},
    }
    for name, inputs in unusable.items():
        try:
            result = default_run(name, threads=options.threads, **inputs)
        except InputError as error:
            yield Finding(True, f"{name} is refused: {error}")
        else:
            yield Finding(not result.called, f"{name}: {result}")
