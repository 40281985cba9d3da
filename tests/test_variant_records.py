"""The records that `extract` keeps for the ranking, against a plain reading of the VCF's text."""

import numpy as np
import pytest
from vcf_inputs import extracted, record, vcf_text, write

from sweepflow.core.genotypes import unpack_bits
from sweepflow.core.variants import ALT_IS_ONE, OWN_ROWS, label_lines
from sweepflow.extraction import store

ALLELES = ["A C", "G T", "A C,G", "AT A", "C CGG,T", "AC GT", "TG TA", "A <DEL>", "A C,*"]


def named(line, name):
    return line.replace("\t.\t", f"\t{name}\t", 1)


def kept(genome):
    """For each record and allele: every chromosome's 1, 0 or -1, and whether it is derived."""
    [(snps, variants)] = genome.read_with_variants(["1"])
    found, row, count = {}, 0, snps.chromosomes
    calls = dict(zip(snps.positions.tolist(), snps.haplotypes(), strict=True))
    states = dict(zip(snps.positions.tolist(), snps.polarised.tolist(), strict=True))
    carried, missing = (
        unpack_bits(at, count).astype(int) for at in (variants.alleles, variants.missing)
    )
    for index, label in enumerate(label_lines(variants.labels)):
        position, source = int(variants.positions[index]), variants.sources[index]
        own = found[position + 1, label.decode(errors="replace")] = {}
        if source != OWN_ROWS:
            one, number = calls[position], int(source == ALT_IS_ONE)
            own[number] = one.tolist(), int(states[position])
            own[1 - number] = np.where(one < 0, -1, 1 - one).tolist(), -states[position]
        for at in range(row, row := row + int(variants.rows[index])):
            own[variants.numbers[at]] = (carried[at] - missing[at]).tolist(), variants.derived[at]
    assert len(found) == len(variants.positions)
    return found


@pytest.mark.parametrize("stretch", [2**21, 500])
def test_every_record_keeps_its_names_and_its_carriers(tmp_path, monkeypatch, stretch):
    monkeypatch.setattr(store, "_LONGEST_STRETCH", stretch)
    generator, lines, expected = np.random.default_rng(1), [], {}
    for index, position in enumerate(generator.choice(1000, 600) * 5 + 1):
        alleles = generator.choice(ALLELES)
        count = alleles.count(",") + 2
        calls = generator.integers(count, size=80)
        calls[np.repeat(generator.random(40) < 0.1, 2)] = -1
        text = " ".join(f"{a}|{b}".replace("-1", ".") for a, b in calls.reshape(-1, 2))
        lines.append(named(record(position, text, alleles), f"rs{index}"))
        calls = np.where((calls == 2) & ("*" in alleles), 0, calls)
        expected[position, "\t".join([f"rs{index}", *alleles.replace(",", " ").split()])] = {
            number: (np.where(calls < 0, -1, calls == number).tolist(), 0)
            for number in range(count - ("*" in alleles))
        }
    assert kept(extracted(tmp_path, lines + lines[:50])) == expected


def test_a_fixed_allele_is_kept_unless_it_is_only_the_references(tmp_path):
    cases = {
        "new": ("1|1", "."),
        "derived": ("1|1", "AA=A"),
        "ancestral": ("1|1", "AA=C"),
        "absent": ("0|0", "."),
        "derived_reference": ("0|0", "AA=C"),
    }
    lines = [record(1, "0|1 " * 6), record(900, "1|0 " * 6)]
    for position, (name, (call, info)) in enumerate(cases.items(), start=10):
        lines.append(named(record(position, f"{call} " * 6, info=info), name))
    lines.append(named(record(20, "0|0 " * 6, info="AA=C", status="low"), "filtered"))
    found = {label.split()[0]: own for (_, label), own in kept(extracted(tmp_path, lines)).items()}
    del found["."]
    everyone = [1] * 12
    assert found == {
        "new": {1: (everyone, 0)},
        "derived": {1: (everyone, 1)},
        "ancestral": {1: (everyone, -1)},
        "derived_reference": {0: (everyone, 1)},
    }


def test_a_mask_leaves_out_records_of_every_kind(tmp_path):
    lines = [record(at, "0|1 1|1 0|0 1|0", ALLELES[at % 4]) for at in range(1, 41)]
    mask = write(tmp_path / "mask.bed", "1\t0\t10\n1\t30\t40\n")
    positions = [position for position, _ in kept(extracted(tmp_path, lines, mask=mask))]
    assert positions == [*range(1, 11), *range(31, 41)]


def test_an_id_in_another_encoding_is_no_obstacle(tmp_path):
    text = vcf_text([named(record(5, "0|1 1|1 0|0"), "caf\xe9"), record(9, "0|1 1|0 0|0")])
    found = kept(extracted(tmp_path, write(tmp_path / "latin.vcf", text.encode("latin-1"))))
    assert [label[:3] for _, label in found] == ["caf", ".\tA"]
