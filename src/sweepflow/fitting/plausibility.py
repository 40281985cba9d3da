"""Could the given rates and history have given these genotypes, and what scale do they set?"""

from sweepflow.core.errors import InputError
from sweepflow.core.history import SizeHistory
from sweepflow.core.priors import significant
from sweepflow.fitting.survey import Survey
from sweepflow.scenario.knowledge import Knowledge
from sweepflow.scenario.model import Scenario

# Measured rates in eukaryotes run from about 1e-11, in ciliates, to 1e-7 per base and generation.
_MUTATION_RATES = (5e-12, 5e-7)
# The effective sizes behind a genome's diversity. No wild or farmed population is near either.
_SIZES = (20, 1e10)
# The rate that the SNPs imply over a given one. They may have been thinned.
_DIVERSITY_RATIOS = (1 / 20, 5)
# A given recombination rate over the one that LD shows. Selfing can make it 100, and calling
# errors and gene conversion 1/15; the fit itself may be off by a factor of three.
_RECOMBINATION_RATIOS = (1 / 50, 300)
# A size this many times the assumed one would take a mutation rate below the lowest.
_MOST_TIMES_ASSUMED = 2500
# Only products of rates and sizes shape genotypes. With no rate known, the higher of the two is set
# to this, or lower where it would make the population too small for the diffusion to hold.
_ASSUMED_RATE, _LEAST_ASSUMED_SIZE = 1.25e-8, 10_000
# ρ is fitted to within about this factor.
_RHO_ERROR = 3


def assumed_size(survey: Survey) -> float:
    return significant(
        max(max(survey.diversity, survey.rho) / (4 * _ASSUMED_RATE), _LEAST_ASSUMED_SIZE)
    )


def natural_size(
    fitted: Scenario, mutation_rate: float | None, recombination_rate: float | None, survey: Survey
) -> float | None:
    """The effective size that known rates imply, if any do.

    Thinning hides SNPs and selfing hides crossovers, so each rate gives only a lower bound.
    """
    size, shown = fitted.effective_size(), fitted.effective_rate("mutation", 0.5)
    by_mutation = size * shown / mutation_rate if mutation_rate else 0
    by_recombination = 0.0
    if recombination_rate:
        effective = recombination_rate * (1 - fitted.observation.inbreeding.quantile(0.5))
        by_recombination = size * fitted.effective_rate("recombination", 0.5) / effective
    # Without heterozygotes, a selfer shows only in the mutation rate that its map would imply.
    highest = _MUTATION_RATES[1] / (1 if survey.diploids else 10)
    if by_recombination > _RHO_ERROR * by_mutation and size * shown <= highest * by_recombination:
        return significant(by_recombination)
    return significant(by_mutation) or None


def check_rates(
    source: str, knowledge: Knowledge, survey: Survey, map_rate: float | None, has_decay: bool
) -> None:
    """has_decay: whether there is enough sequence to measure LD."""
    size, diversity = assumed_size(survey), survey.diversity
    if knowledge.demography:
        size = SizeHistory.from_epochs(knowledge.demography.epochs).effective_size()
    elif knowledge.mutation_rate:
        size = diversity / (4 * knowledge.mutation_rate)
    _check_mutation(source, knowledge, diversity, size)
    if has_decay:
        _check_recombination(source, knowledge, map_rate, survey, size)


def _check_mutation(source: str, knowledge: Knowledge, diversity: float, size: float) -> None:
    rate, history = knowledge.mutation_rate, knowledge.demography
    if history:
        fitting_rate = diversity / (4 * size)
        start = (
            f"{source}: the size history cannot have given these data. It is {history.description}"
            f", and its effective size is {_rounded(size)}. The SNPs seen would take a mutation "
            f"rate of {fitting_rate:.2g}"
        )
        units = "Check that its sizes count individuals (PSMC's plots are in units of 10,000)"
        if rate and not _DIVERSITY_RATIOS[0] <= fitting_rate / rate <= _DIVERSITY_RATIOS[1]:
            raise InputError(
                f"{start}, and not {rate:.2g}. {units} and that the mutation rate is per "
                "generation, or leave out --demography."
            )
        # Simulated data may have a small population and a high rate, if both are given.
        known = _MUTATION_RATES[0] <= fitting_rate <= _MUTATION_RATES[1]
        if size < _SIZES[0] or not (rate or known):
            raise InputError(
                f"{start}, which no species is known to have. {units}, or leave out --demography."
            )
    elif rate and not _SIZES[0] <= size <= _SIZES[1]:
        raise InputError(
            f"{source}: a mutation rate of {rate:.2g} cannot have given these data. Their "
            f"diversity of {diversity:.2g} would mean a population of {_rounded(size)}. Give "
            "--mutation-rate per base and generation, such as 1.25e-8, or leave it out."
        )


def _check_recombination(
    source: str, knowledge: Knowledge, map_rate: float | None, survey: Survey, size: float
) -> None:
    """Without a mutation rate or a history the size is only assumed, and just ρ is known."""
    shown = survey.rho / (4 * size)
    if not (rate := knowledge.recombination_rate or map_rate):
        return
    if not survey.diploids and shown < rate < 1000 * _ASSUMED_RATE:
        # A selfer may show next to none of its crossovers.
        return
    if knowledge.mutation_rate or knowledge.demography:
        possible = _RECOMBINATION_RATIOS[0] <= rate / shown <= _RECOMBINATION_RATIOS[1]
        meaning = f"a rate of {shown:.2g}, in the {_rounded(size)} individuals of their diversity"
    else:
        implied = size * shown / rate
        possible = _SIZES[0] <= implied <= min(_SIZES[1], _MOST_TIMES_ASSUMED * size)
        meaning = f"a population of {_rounded(implied)} at that rate"
    if not possible:
        given, remedy = "a recombination rate", "Give --recombination-rate per base and generation"
        if not knowledge.recombination_rate:
            given, remedy = "the genetic map's mean rate", "Check the units of --genetic-map"
        raise InputError(
            f"{source}: {given} of {rate:.2g} ({_rounded(1e8 * rate)} cM/Mb) cannot have given "
            f"these data. The decay of their LD would mean {meaning}. {remedy}, where 1 cM/Mb is "
            "1e-8, or leave it out."
        )


def _rounded(size: float) -> str:
    return f"{float(f'{size:.2g}'):,.12g}"
