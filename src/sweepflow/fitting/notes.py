"""What the fit found about a population and its data, in words."""

from sweepflow.core.wording import listing, number
from sweepflow.scenario.model import Scenario

FITTED = "Fitted to "


def _share(value: float) -> str:
    return f"{float(f'{100 * value:.2g}'):g}%"


def found_causes(scenario: Scenario) -> list[str]:
    """Those that every simulation has. Some causes can stand in for others."""
    seen, notes = scenario.observation, []
    if seen.minimum_minor_count > 1:
        notes.append(
            "Rare alleles look filtered, so SNPs with fewer than "
            f"{seen.minimum_minor_count} copies are left out of data and simulations alike."
        )
    phrases = {
        "{} of heterozygotes called homozygous, as at low depth": seen.heterozygote_loss,
        "inbreeding over {} of each genome": seen.inbreeding,
        "{} of the rarest SNPs lost, as by a frequency filter or imputation": seen.rare_allele_loss,
        "{} of alleles miscalled": seen.allele_error,
        "a switch of phase at {} of heterozygotes": seen.switch_error,
        "{} more SNPs in tracts, as from a diverged population": scenario.introgressed_snps,
        "less diversity where there is less recombination": scenario.linked_selection,
        "gene conversion": scenario.conversion_rate,
    }
    found = [text.format(_share(at.quantile(0.5))) for text, at in phrases.items() if at.bounds[0]]
    if seen.minimum_spacing > 1:
        found.append(f"SNPs thinned to one in {seen.minimum_spacing:,} bp")
    for name, counted in (("mutation", "SNPs"), ("recombination", "recombination")):
        if not 1 / 2 < (factor := getattr(scenario, f"{name}_factor").quantile(0.5)) < 2:
            found.append(f"{factor:.2g} times the {counted} that the given {name} rate implies")
    return notes + [f"To resemble your data, the simulations have {'; '.join(found)}."] * bool(
        found
    )


def contrast(scenario: Scenario) -> list[str]:
    if not (second := scenario.contrast):
        return []
    size, split = scenario.effective_size(), second.split.quantile(0.5)
    time = (
        f"{number(split)} generations"
        if scenario.rates_known
        else f"{number(split / size)}·Ne generations"
    )
    migrants = 4 * size * sum(each.quantile(0.5) for each in second.migration) / 2
    flow = f"gene flow of 4·Ne·m = {number(migrants)}" if migrants else "no gene flow"
    return [
        f"In the simulations it split from {second.populations[0]} {time} ago, with {flow} since."
    ]


def other_kinds(scenario: Scenario, causes: list[str]) -> list[str]:
    """causes: why some could not be scanned."""
    own = [
        "Unlike the rest, and so judged against simulations of their own: "
        f"contigs {listing(kind.observation.contigs, 5)}."
        for kind in scenario.other_kinds
    ]
    return own + [f"Not scanned: {cause}" for cause in causes]
