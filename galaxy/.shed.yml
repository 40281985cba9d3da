# Set `owner` to your Tool Shed account, and add the repository as `remote_repository_url`.
name: sweepflow
owner: sweepflow
description: Find selective sweeps in a population's VCF, with an error rate, variants and genes
long_description: |
  sweepflow fits a neutral model to a population's genotypes, trains a network on simulations of
  it with and without sweeps, and reports swept regions at a false discovery rate. It ranks each
  region's variants and genes, dates the sweep, and can compare two populations.
type: unrestricted
categories:
  - Variant Analysis
auto_tool_repositories:
  name_template: "{{ tool_id }}"
  description_template: "The sweepflow suite: {{ tool_name }}"
suite:
  name: suite_sweepflow
  description: Find selective sweeps in a population's VCF, at once or step by step
  type: repository_suite_definition
