"""Giving a population's results their variants, their genes and their gene sets."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np

from sweepflow.calling.gene_sets import gene_set_table
from sweepflow.calling.genes import ContigGenes, chances_of_being_true, gene_table
from sweepflow.calling.options import NO_GENES_FOR_SETS
from sweepflow.calling.position import Position
from sweepflow.calling.tables import Columns
from sweepflow.calling.variants import Choice, variant_columns, variant_table
from sweepflow.core.errors import InputError
from sweepflow.formats.contig_names import Aliases
from sweepflow.formats.gene_sets import GeneSets, read_gene_sets
from sweepflow.formats.genes import Annotation, Gene, read_genes
from sweepflow.ranking.store import Ranking
from sweepflow.results.population import Population
from sweepflow.results.table import Table


@dataclass(frozen=True)
class Catalogue:
    """What the user knows of the genes. aliases: for the annotation's contigs."""

    annotation: Annotation
    aliases: Aliases
    sets: GeneSets | None = None

    @classmethod
    def read(
        cls, genes: Path | Annotation | None, sets: Path | None, aliases: Aliases
    ) -> "Catalogue | None":
        if genes is None:
            if sets:
                raise InputError(NO_GENES_FOR_SETS)
            return None
        annotation = read_genes(genes) if isinstance(genes, Path) else genes
        if found := read_gene_sets(sets) if sets else None:
            found.check([gene for each in annotation.by_contig.values() for gene in each])
        return cls(annotation, aliases, found)


def _with_columns(population: Population, columns: Columns) -> Population:
    """The regions are the first of the candidates."""
    candidates = Table(population.candidates.columns | columns)
    regions = candidates.take(slice(len(population.sweeps)))
    return replace(population, candidates=candidates, sweeps=regions)


def _choices(population: Population, rankings: Sequence[Ranking]) -> list[Choice]:
    summary = population.summary
    known = {
        (ranking.subject.window_size, *key): ranked
        for ranking in rankings
        if ranking.subject.population == summary.population
        for key, ranked in zip(ranking.subject.candidates, ranking.ranked, strict=True)
    }
    choices = []
    for row in population.candidates.rows():
        key = row.get("window_size", summary.window_size), row["chrom"], row["peak_window"]
        if key not in known:
            raise InputError(
                f"{rankings[0].source}: it lacks the candidate at {row['chrom']}:"
                f"{row['start'] + 1:,}. Run `sweepflow rank` on these scores, for each window size."
            )
        choices.append(Choice.of(known[key], row))
    return choices


def _with_genes(
    population: Population, choices: Sequence[Choice], genes: Mapping[str, Sequence[Gene]]
) -> Population:
    chances, windows = chances_of_being_true(population.candidates["q_value"]), population.windows
    prevalence = max(np.nansum(chances), 1) / max(population.scanned.sum(), 1)
    contigs = {}
    for name, own in genes.items():
        rows = population.contigs.get(name, slice(0))
        columns = {at: windows[at][rows] for at in ("start", "end", "q_value", "evidence")}
        contigs[name] = ContigGenes(own, columns, prevalence)
    cells, of_variants = [], [np.empty(0, dtype=object)]
    for index, row in enumerate(population.candidates.rows()):
        contig, choice = contigs.get(row["chrom"]), choices[index] if choices else None
        region = (index + 1) * (index < len(population.sweeps))
        names = contig.add(row, chances[index], choice, region) if contig else []
        cells.append(",".join(names) or ".")
        if region and choice and len(places := choice.ranked.positions[choice.order]):
            of_variants.append(contig.names_at(places) if contig else np.full(len(places), "."))
    if (variants := population.variants) is not None:
        variants = Table(variants.columns | {"gene": np.concatenate(of_variants)})
    population = replace(population, variants=variants, genes=Table(gene_table(contigs)))
    return _with_columns(population, {"genes": np.array(cells, dtype=object)})


def named(
    population: Population, rankings: Sequence[Ranking], catalogue: Catalogue | None
) -> Population:
    """rankings: one for each window size, or none."""
    choices = _choices(population, rankings) if rankings else []
    if rankings:
        table = variant_table(choices[: len(population.sweeps)])
        if "p_shared" not in population.sweeps:
            del table["contrast_frequency"]
        population = replace(population, variants=Table(table))
        population = _with_columns(population, variant_columns(choices))
    if catalogue is None:
        return population
    genes = catalogue.annotation.renamed(dict.fromkeys(population.contigs, 0), catalogue.aliases)
    population = _with_genes(population, choices, genes)
    if catalogue.sets is None:
        return population
    scans = [at.windows.take(~np.isnan(at.windows["q_value"])) for at in population.scans]
    tested = {at: np.concatenate([each[at] for each in scans]) for at in ("chrom", "start", "end")}
    regions = [(row["chrom"], Position.of(row)) for row in population.sweeps.rows()]
    return replace(
        population, gene_sets=Table(gene_set_table(catalogue.sets, genes, tested, regions))
    )
