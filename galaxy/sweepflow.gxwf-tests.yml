- doc: The chained steps give the same windows as they do on the command line
  job:
    vcf: {class: File, path: test-data/toy.vcf.gz, filetype: vcf_bgzip}
    samples: {class: File, path: test-data/toy.samples.tsv, filetype: tabular}
    population: north
    window_size: 50000
    architecture: extra-trees
    replicates: 150
  outputs:
    windows: {file: test-data/calls/windows.tsv}
    report:
      asserts:
        has_text: {text: north}
