"""A scenario for each kind of contig, fitted to it or adapted from one that is given."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from sweepflow.core.errors import InputError
from sweepflow.core.frames import WINDOWS_PER_SEGMENT
from sweepflow.core.genotypes import Genotypes
from sweepflow.core.priors import ONE, significant
from sweepflow.core.wording import listing
from sweepflow.extraction.contrast import read_together, with_contrast
from sweepflow.extraction.genome import Genome
from sweepflow.fitting import notes, refusals, scales
from sweepflow.fitting.contrast import fit_split
from sweepflow.fitting.frames import Sample
from sweepflow.fitting.options import FitOptions
from sweepflow.fitting.plausibility import check_rates
from sweepflow.fitting.scenario import Data, fit_scenario
from sweepflow.fitting.survey import Survey, survey
from sweepflow.observation.model import LOSSES, Observation
from sweepflow.observation.observe import template_name
from sweepflow.observation.options import PhaseOptions
from sweepflow.observation.phase import choose_phase
from sweepflow.scenario.demography import Pair
from sweepflow.scenario.knowledge import Knowledge
from sweepflow.scenario.model import Scenario, SecondPopulation

# Each costs a fit and half a null. The largest come first.
_MOST_OTHER_KINDS = 4


@dataclass(frozen=True)
class Fitter:
    """seen: what all kinds of contig have in common."""

    genome: Genome
    window_size: int
    seen: Observation
    options: FitOptions
    threads: int

    def fit(
        self, source: str, kind: Survey, given: Scenario | None, knowledge: Knowledge, number: int
    ) -> tuple[Scenario, list[Genotypes]]:
        """The scenario of one kind of contig, and its templates. number: 0 for the main kind."""
        size, seen = self.window_size, self.seen
        contigs = self.genome.read(name for name, span in kind.spans.items() if span > 3 * size)
        mapped = (each for each in contigs if len(each.genetic_map) or not seen.mean_map_rate)
        sample = Sample.of(mapped, size, seen.minimum_minor_count, self.options.seed)
        least = 1 if given and not number else scales.LEAST_WINDOWS
        refusals.check_windows(source, kind, sample.windows, size, least)
        if has_decay := sample.windows >= scales.LEAST_WINDOWS:
            refusals.check_recombines(source, kind)
        if not number:
            check_rates(source, knowledge, kind, None if given else seen.mean_map_rate, has_decay)
        if given:
            own = {name: getattr(seen, name) for name in seen.model_fields_set}
            fitted = given.changed(
                sample_size=kind.chromosomes,
                window_size=size,
                segment_windows=max(given.segment_windows, WINDOWS_PER_SEGMENT),
                observation=given.observation.changed(**own, checksum=None),
                other_kinds=[],
                **knowledge.fields(),
            )
        else:
            data = Data(kind, sample, size, seen, self.options.seed, self.threads)
            fitted = fit_scenario(data, knowledge)
        if (oldest := self.options.max_age) is not None:
            ages = scales.ages_up_to(oldest, fitted.effective_size())
            fitted = fitted.changed(sweeps=fitted.sweeps.changed(age=ages))
        return fitted, sample.templates(number)

    def with_contrast(
        self,
        source: str,
        first: Scenario,
        templates: list[Genotypes],
        kind: Survey,
        given: Scenario | None,
        pair: Pair | None,
        number: int,
    ) -> tuple[Scenario, list[Genotypes]]:
        """A kind's scenario and templates, with those of the genome's contrast on the same contigs.

        given, pair: a scenario or a model whose split and migration need no fitting.
        """
        if not self.genome.contrasts:
            return first.changed(contrast=None), templates
        other = self.genome.contrasts[0].named(kind.spans)
        source = f"{source}, its contrast {other.population}"
        if not any(contig.snps for contig in other.contigs):
            raise InputError(
                f"{source}: it has no SNPs on these contigs. Choose another --contrast."
            )
        own = survey(other)[0]
        refusals.check_sample(source, own, other.notes)
        choose_phase(source, own.phasings, PhaseOptions(phased=self.seen.phased))
        filters = {
            "minimum_minor_count": own.minimum_minor_count(),
            "minimum_spacing": own.minimum_spacing(),
        }
        # A copy keeps which keys were set, and only those replace a given scenario's.
        fitter = replace(self, genome=other, seen=self.seen.model_copy(update=filters))
        known = given and given.contrast
        like = (
            given.changed(observation=known.observation, histories=[known.history])
            if given and known
            else None
        )
        scale = Knowledge(mutation_rate=first.effective_rate("mutation", 0.5))
        fitted, more = fitter.fit(source, own, like, Knowledge() if like else scale, number + 1)
        templates = templates + [
            replace(at, contig=template_name(number, second=True)) for at in more
        ]
        fields = {
            "populations": [each.population for each in self.genome.contrasts],
            "sample_size": fitted.sample_size,
            "observation": fitted.observation.changed(**dict.fromkeys(LOSSES, 0)),
        }
        if not given:
            sweeps = first.sweeps.changed(start_frequency=scales.STANDING_WITH_CONTRAST)
            first = first.changed(sweeps=sweeps)
        if pair:
            first = first.changed(histories=[pair.histories[0]])
            second = SecondPopulation(
                history=pair.histories[1], split=pair.split, migration=pair.migration, **fields
            )
        elif known:
            second = known.changed(**fields)
        else:
            draft = SecondPopulation(history=fitted.histories[0], split=ONE, **fields)
            contigs = (with_contrast(*each[:2]) for each in read_together(self.genome, own.spans))
            second = fit_split(
                contigs, first, draft, templates, number, self.options.seed, self.threads
            )
        return first.changed(contrast=second), templates

    def with_others(
        self,
        fitted: Scenario,
        templates: list[Genotypes],
        main: Survey,
        others: Sequence[Survey],
        given: Scenario | None,
    ) -> tuple[Scenario, list[Genotypes]]:
        """Each other kind gets a scenario on the same scale, or is skipped with its cause."""
        kinds: list[Scenario] = []
        skipped: dict[str, str] = {}
        causes = []
        scale = Knowledge(mutation_rate=fitted.effective_rate("mutation", 0.5))
        for kind in others:
            names, source = list(kind.spans), listing(kind.spans, 5)
            if self.seen.mean_map_rate and not kind.mean_map_rate:
                skipped |= dict.fromkeys(names, "not_in_genetic_map")
                continue
            own = given and given.kinds[given.kind_of(names[:1])[0]]
            if own is given and given:
                ratio = max(significant(kind.diversity / main.diversity), 0.01)
                own = fitted.changed(size_factor=fitted.size_factor.scaled(ratio))
            try:
                if len(kinds) == _MOST_OTHER_KINDS:
                    raise InputError(
                        f"{source}: run it alone with --region, to judge it by its own simulations."
                    )
                refusals.check_sample(source, kind, [])
                knowledge = Knowledge() if given else scale
                own, more = self.fit(source, kind, own, knowledge, len(kinds) + 1)
                own, more = self.with_contrast(
                    source, own, more, kind, own if given else None, None, len(kinds) + 1
                )
            except InputError as error:
                skipped |= dict.fromkeys(names, kind.difference)
                causes.append(str(error).split(". ")[0].removesuffix(".") + ".")
                continue
            seen = own.observation.changed(contigs=names)
            units = {name: getattr(fitted, name) for name in ("rates_known", "generation_time")}
            own = own.changed(observation=seen, notes=[], **units)
            kinds, templates = [*kinds, own], templates + more
        seen = fitted.observation.changed(skipped_contigs=skipped)
        fitted = fitted.changed(other_kinds=kinds, observation=seen)
        said = fitted.notes + notes.other_kinds(fitted, causes[:10])
        return fitted.changed(notes=list(dict.fromkeys(said))), templates
