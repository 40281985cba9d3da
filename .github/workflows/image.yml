name: image
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  image:
    runs-on: ubuntu-24.04
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
      - uses: nf-core/setup-nextflow@v2
      # The pipeline asks for the image by its own version, so a tag that differs fails below.
      - run: docker build --file containers/Dockerfile --tag "localhost/sweepflow:${GITHUB_REF_NAME#v}" .
      - run: nextflow run . -profile test,docker
