"""The rules that turn the records of a VCF into the genotypes of one population."""
