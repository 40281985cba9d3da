"""Could the rates and the history that were given have given these genotypes?"""

from sweepflow.core.errors import InputError
from sweepflow.core.history import SizeHistory
from sweepflow.scenario.knowledge import Knowledge

# Measured rates in eukaryotes run from about 1e-11, in ciliates, to 1e-7 per base and generation.
_MUTATION_RATES = (5e-12, 5e-7)
# The effective sizes behind a genome's diversity. No wild or farmed population is near either.
_SIZES = (20, 1e10)
# Simulations vary around a given mutation rate by at most this factor, which is about e^1.5.
_DIVERSITY_FACTOR = 5
# A given recombination rate over the one that LD shows. Selfing can make it 100, and calling
# errors and gene conversion 1/15; the fit itself may be off by a factor of three.
_RECOMBINATION_RATIOS = (1 / 50, 300)
# A size this many times the assumed one would take a mutation rate below the lowest.
_MOST_TIMES_ASSUMED = 2500


def check_mutation(
    source: object, knowledge: Knowledge, diversity: float, fitting_rate: float | None
) -> None:
    """diversity: π per base. fitting_rate: that at which a given history yields the SNPs seen."""
    rate, history = knowledge.mutation_rate, knowledge.demography
    if history and fitting_rate:
        size = SizeHistory.from_epochs(history.epochs).effective_size()
        start = (
            f"{source}: the size history cannot have given these data. It is {history.description}"
            f", and its effective size is {_rounded(size)}. The SNPs seen would take a mutation "
            f"rate of {fitting_rate:.2g}"
        )
        units = "Check that its sizes count individuals (PSMC's plots are in units of 10,000)"
        if rate and not 1 / _DIVERSITY_FACTOR <= fitting_rate / rate <= _DIVERSITY_FACTOR:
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
    elif rate and not _SIZES[0] <= (size := diversity / (4 * rate)) <= _SIZES[1]:
        raise InputError(
            f"{source}: a mutation rate of {rate:.2g} cannot have given these data. Their "
            f"diversity of {diversity:.2g} would mean a population of {_rounded(size)}. Give "
            "--mutation-rate per base and generation, such as 1.25e-8, or leave it out."
        )


def check_recombination(
    source: object, knowledge: Knowledge, map_rate: float | None, shown: float, size: float
) -> None:
    """shown: the rate that the decay of LD gives at this effective size.

    Without a mutation rate or a history the size is only assumed, and just their product is known.
    """
    if not (rate := knowledge.recombination_rate or map_rate):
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
