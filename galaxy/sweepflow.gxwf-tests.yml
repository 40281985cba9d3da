- doc: The chained steps give the windows of the command line
  job:
    vcf: {class: File, path: test-data/toy.vcf.gz, filetype: vcf_bgzip}
    samples: {class: File, path: test-data/toy.samples.tsv, filetype: tabular}
    population: north
    window_size: 50000
    architecture: extra-trees
    replicates: 150
  outputs:
    windows: {file: test-data/expected.windows.tsv, compare: sim_size}
    report:
      asserts:
        has_text: {text: north}
