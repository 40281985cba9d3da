import gzip

import pytest

from sweepflow.core.errors import InputError
from sweepflow.formats.genes import Gene, read_genes

GFF3 = """##gff-version 3
2|x|chromosome|1|9000|.|.|.|ID=2
2|x|gene|101|500|.|+|.|ID=gene:G1;Name=A%3B1;Note=gene_id "no"
2|x|mRNA|101|400|.|+|.|ID=T1;Parent=gene:G1;Name=A-201
###
2|x|ncRNA_gene|1001|1200|.|-|.|ID=gene:G2
##FASTA
>2
ACGT
"""
GFF3_OF_TRANSCRIPTS = """2|x|mRNA|101|400|.|+|.|ID=T1;gene_name=A%3B1
2|x|mRNA|201|500|.|+|.|ID=T2;gene_name=A%3B1
2|x|transcript|1001|1200|.|-|.|ID=T3;geneID=G2
"""
GTF = """#!genome-build any
2|x|gene|101|500|.|+|.|gene_id "G1"; gene_name "A;1";
2|x|exon|101|150|.|+|.|gene_id "G1"; transcript_id "T1"; gene_name "A;1"; havana_gene "no";
2|x|exon|1101|1200|.|-|.|gene_id "G2"; transcript_id "T3";
2|x|exon|1001|1020|.|-|.|gene_id "G2"; transcript_id "T3";
"""
BED12 = """track name=genes
2|1000|1200|G2|0|-|1000|1200|0|1|200,|0,
2|100|400|A;1|0|+|100|400|0|1|300,|0,
2|200|500|A;1|0|+|200|500|0|1|300,|0,
"""
BED_WITH_SPACES = "chrom start end name\r\n2 100 500 A;1 . +\r\n\r\n2 1000 1200 G2 . -\r\n"


def write(tmp_path, text, packed=False):
    content = text.replace("|", "\t").encode()
    path = tmp_path / "annotation"
    path.write_bytes(gzip.compress(content) if packed else content)
    return path


@pytest.mark.parametrize("packed", [False, True])
@pytest.mark.parametrize(
    "text",
    [GFF3, GFF3_OF_TRANSCRIPTS, GTF, BED12, BED_WITH_SPACES],
    ids=["gff3", "transcripts", "gtf", "bed12", "spaces"],
)
def test_every_format_gives_the_same_genes(tmp_path, text, packed):
    genes = read_genes(write(tmp_path, text, packed)).on({"chr2": 9000, "chr3": 0}, {})
    assert list(genes) == ["chr2"]
    assert [gene[:4] for gene in genes["chr2"]] == [(100, 500, "A;1", "+"), (1000, 1200, "G2", "-")]


@pytest.mark.parametrize(
    "text",
    [
        "2|x|gene|1|9|.|+|.|ID=gene:G1;Name=A;description=a kinase%2C%09of sorts",
        "2|x|gene|1|9|.|+|.|ID=gene-A;locus_tag=G1;Name=A;product=a kinase%2C of sorts",
        '2|x|gene|1|9|.|+|.|gene_id "G1"; gene "A"; description "a kinase, of sorts";',
        'chrom,start,end,symbol,id,strand,description\n2,0,9,A,G1,+,"a kinase, of sorts"',
    ],
)
def test_ids_and_descriptions_are_kept(tmp_path, text):
    [gene] = read_genes(write(tmp_path, text)).by_contig["2"]
    assert gene == Gene(0, 9, "A", "+", "G1", "a kinase, of sorts")


def test_distant_copies_of_a_gene_stay_apart(tmp_path):
    lines = [f'X|x|exon|{at}|{at}|.|+|.|gene_id "U6"; transcript_id "T{at}";' for at in (10, 9000)]
    genes = read_genes(write(tmp_path, "\n".join(lines))).by_contig["X"]
    assert [gene[:2] for gene in genes] == [(9, 10), (8999, 9000)]


def test_a_gene_without_a_name_goes_by_its_place(tmp_path):
    assert read_genes(write(tmp_path, "X|9|20\n")).by_contig == {"X": [Gene(9, 20, "X:10-20", ".")]}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no genes"),
        ("2|x|region|1|900|.|+|.|ID=2\n", "no genes"),
        ("2|50|10|A\n", "line 1"),
        ("2|10|50|A\n2|10\n", "line 2"),
        ("2|x|gene|1|9|.|+|.|ID=A\n2|x|gene|20\n", "line 2: expected nine columns"),
        ("2|x|gene|0|9|.|+|.|ID=A\n", "line 1"),
        ("##fileformat=VCFv4.2\n2|15|.|A|C|.|PASS|.|GT|0/1\n", "line 2"),
        ("LCT\nMCM6\n", "no genes in it, whose rows would have a contig"),
    ],
)
def test_what_is_no_annotation_is_refused(tmp_path, text, message):
    with pytest.raises(InputError, match=f"annotation.*{message}"):
        read_genes(write(tmp_path, text))


def test_sharing_no_contig_is_an_error_that_names_both_sides(tmp_path):
    with pytest.raises(InputError, match="It has 2, and the data have CM000664"):
        read_genes(write(tmp_path, GTF)).on({"CM000664": 0}, {})


def test_ncbis_accessions_are_matched_as_the_file_says(tmp_path):
    lines = [
        "NC_9.1|x|region|1|900|.|+|.|ID=a;chromosome=2;genome=chromosome",
        "NC_9.1|x|gene|1|9|.|+|.|ID=gene-A;Name=A",
        "NW_7.1|x|region|1|900|.|+|.|ID=b;chromosome=2;genome=genomic",
        "NW_7.1|x|gene|1|9|.|+|.|ID=gene-B;Name=B",
    ]
    genes = read_genes(write(tmp_path, "\n".join(lines))).on({"chr2": 0}, {})
    assert genes == {"chr2": [Gene(0, 9, "A", "+", "gene-A")]}


@pytest.mark.parametrize(
    "text",
    [
        '2L|FlyBase|gene|1|9|.|+|.|gene_id "FBgn0025454"; gene_symbol "Cyp6g1";',
        "2L|FlyBase|gene|1|9|.|+|.|ID=FBgn0025454;gene_symbol=Cyp6g1",
        "id,symbol,strand,chrom,start,end\nFBgn0025454,Cyp6g1,+,2L,0,9",
    ],
)
def test_a_genes_symbol_comes_before_its_id(tmp_path, text):
    found = read_genes(write(tmp_path, text)).by_contig
    assert found == {"2L": [Gene(0, 9, "Cyp6g1", "+", "FBgn0025454")]}


def test_a_published_gff3_file(shared):
    path = shared / "data/formats/annotation/Anopheles-gambiae-PEST_BASEFEATURES_AgamP4.4.gff3.gz"
    gene = read_genes(path).by_contig["2L"][0]
    assert gene[:4] == (157_347, 186_936, "AGAP004677", "-")
    assert "5,10-methenyltetrahydrofolate" in gene.description
