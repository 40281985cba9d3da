"""Looking into a network that reads SNPs: what each SNP, and each individual's call, adds."""

import numpy as np

from sweepflow.explanation.attribution import Attribution, Panel, SnpValues
from sweepflow.explanation.gradients import (
    PATH_SHARES,
    convolutions_of,
    filter_panels,
    mirrored_scores,
)
from sweepflow.features.statistics.snps import (
    FREQUENCY_GROUPS,
    MINOR_GROUPS,
    PARTS,
    frequency_groups,
)
from sweepflow.models.backend import tf
from sweepflow.models.model import Model
from sweepflow.models.network import Arrays
from sweepflow.models.snp_network import SnpNetwork, levels, parts_of


class SnpGradients:
    """Gradients are per copy of the counted allele.

    No path leads from one set of SNPs to another, so integrated gradients follow the first layer's
    sums, from those of an average neutral frame with the same mask. A sum's share is then divided
    among the frame's SNPs, and the neutral SNPs that they replace.
    """

    def __init__(self, model: Model) -> None:
        self._model, self._module = model, model.design.module
        self.network: SnpNetwork = self._module.trained_network(model.weights)
        self._convolutions = convolutions_of(self.network.body)

    def _scores(self, found: tf.Tensor, coverage: np.ndarray, label: str) -> tf.Tensor:
        inputs = [found, tf.constant(np.tile(coverage, (len(found), 1)))]
        return mirrored_scores(self._model, self.network.body, inputs, label)

    def saliency(
        self, values: np.ndarray, arrays: Arrays, row: int, label: str
    ) -> tuple[float, np.ndarray]:
        """The score of a frame whose SNPs have these values, and its gradient."""
        given, coverage = tf.constant(values), arrays["coverage"][row]
        with tf.GradientTape() as tape:
            tape.watch(given)
            sums = tf.math.unsorted_segment_sum(
                self.network.first(given), parts_of(arrays, row), PARTS
            )
            score = self._scores(levels(sums, coverage)[None], coverage, label)[0]
        return float(score), tape.gradient(score, given).numpy()

    def attribution(self, arrays: Arrays, row: int, label: str, method: str) -> Attribution:
        values, parts = self.network.values(arrays, row), parts_of(arrays, row)
        coverage, counts = arrays["coverage"][row], arrays["counts"][row]
        groups = frequency_groups(counts, self._model.definition.chromosomes or 0)
        sums = self.network.add_up(values, parts, PARTS).numpy()
        # (parts, groups, filters) in each row.
        expected = coverage[:, None, None] * self._model.weights["neutral/sums"]
        baseline = np.broadcast_to(expected.sum(axis=1, keepdims=True), sums.shape)
        start, end = (levels(each, coverage).numpy() for each in (baseline, sums))

        shares = PATH_SHARES[: 2 if method == "gradient" else None, None, None, None]
        path = tf.constant(start + shares * (end - start))
        with tf.GradientTape() as tape:
            tape.watch(path)
            scores = self._scores(path, coverage, label)
        totals = np.zeros((PARTS, len(FREQUENCY_GROUPS)))
        if method == "gradient":
            by_snp = self.saliency(values, arrays, row, label)[1]
        else:
            cells = tape.gradient(scores, path).numpy()[2:].mean(axis=0) * (end - start)
            slopes = np.divide(cells, sums - baseline, out=0 * cells, where=end != start)
            by_snp = (self.network.first(values).numpy() * slopes[parts]).sum(axis=2)
            totals -= np.einsum("pgf,prf->pg", expected, slopes)
        np.add.at(totals, (parts, groups), by_snp.sum(axis=1))
        title = "summed slopes" if method == "gradient" else "beyond the SNPs of a neutral frame"
        shown = None if self._model.definition.derived_counts else MINOR_GROUPS
        panel = Panel(title, list(FREQUENCY_GROUPS[:shown]), totals[:, :shown])
        matrix = values if "dosages" in self._model.arrays else None
        snps = SnpValues(arrays["offsets"][row], counts, matrix, by_snp)
        return Attribution(label, method, float(scores[0]), float(scores[1]), [panel], snps)

    def feature_maps(self, arrays: Arrays, row: int) -> list[Panel]:
        """The first layer's sums and each convolution along the frame, as the mean of the rows."""
        found, names = self.network.levels(arrays, [row]), self._module.filter_names
        panels = [Panel("first layer", names(self._model.weights), found[0].mean(axis=1))]
        inputs = [found, arrays["coverage"][[row]]]
        return panels + filter_panels(self._convolutions, inputs, rows_axis=1)
