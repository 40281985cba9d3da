<tool id="sweepflow_run" name="sweepflow run" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds hard and soft selective sweeps</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements">
        <stdio>
            <exit_code range=":-1"/>
            <exit_code range="1:2"/>
            <exit_code range="3" level="warning" description="Some populations could not be analysed. The report says which, and why."/>
            <exit_code range="4:"/>
        </stdio>
    </expand>
    <command><![CDATA[
@FLAG@
@LINK_VCFS@
sweepflow run
@RUN_OPTIONS@
--threads "\${GALAXY_SLOTS:-1}"
--outdir results
    ]]></command>
    <inputs>
        <expand macro="run_options"/>
    </inputs>
    <outputs>
        <expand macro="report_outputs"/>
        <expand macro="by_population" name="sweeps" file="sweeps\.tsv" format="tabular" label="regions"/>
        <expand macro="by_population" name="sweeps_bed" file="sweeps\.bed" format="bed" label="regions as BED"/>
        <expand macro="by_population" name="candidates" file="candidates\.tsv" format="tabular" label="candidates"/>
        <expand macro="by_population" name="variants" file="variants\.tsv" format="tabular" label="variants"/>
        <expand macro="by_population" name="gene_tables" file="genes\.tsv" format="tabular" label="genes">
            <filter>genes</filter>
        </expand>
        <expand macro="by_population" name="gene_set_tables" file="gene_sets\.tsv" format="tabular" label="gene sets">
            <filter>gene_sets</filter>
        </expand>
        <expand macro="by_population" name="windows" file="windows\.tsv" format="tabular" label="windows"/>
        <expand macro="by_population" name="explanations" file="explanations/explanations\.tsv" format="tabular" label="explanations"/>
        <expand macro="by_population" name="summaries" file="summary\.json" format="json" label="summaries"/>
        <expand macro="by_population" name="scenarios" file="scenario\.yaml" format="yaml" label="scenarios"/>
        <expand macro="by_population" name="observations" file="scenario\.observation" format="zip" label="observation files"/>
        <expand macro="by_population" name="models" file="classifier\.model" format="zip" label="models"/>
    </outputs>
    <tests>
        <test expect_num_outputs="12">
            <param name="vcf" value="toy.vcf.gz" ftype="vcf_bgzip"/>
            <param name="samples" value="toy.samples.tsv" ftype="tabular"/>
            <param name="population" value="north"/>
            <param name="window_size" value="50000"/>
            <param name="architecture" value="extra-trees"/>
            <param name="replicates" value="150"/>
            <output name="report">
                <assert_contents>
                    <has_text text="north"/>
                </assert_contents>
            </output>
            <output_collection name="candidates" type="list" count="1">
                <element name="north">
                    <expand macro="ranks_planted_sweep_first"/>
                </element>
            </output_collection>
            <output_collection name="windows" type="list" count="1">
                <element name="north" file="expected.windows.tsv" compare="sim_size"/>
            </output_collection>
        </test>
        <test expect_num_outputs="14">
            <param name="vcf" value="toy.vcf.gz" ftype="vcf_bgzip"/>
            <param name="samples" value="toy.samples.tsv" ftype="tabular"/>
            <section name="filters">
                <param name="region" value="chr1"/>
            </section>
            <param name="population" value="north"/>
            <param name="contrast" value="south"/>
            <section name="known">
                <param name="species" value="HomSap"/>
            </section>
            <param name="max_age" value="0.1"/>
            <param name="replicates" value="20"/>
            <param name="genes" value="genes.bed" ftype="bed"/>
            <param name="gene_sets" value="sets.gmt" ftype="tabular"/>
            <output_collection name="candidates" type="list" count="1">
                <element name="north">
                    <assert_contents>
                        <has_text_matching expression="onset_years\t.*\tp_shared\t.*\tvariant\t"/>
                    </assert_contents>
                </element>
            </output_collection>
            <output_collection name="gene_tables" type="list" count="1">
                <element name="north">
                    <assert_contents>
                        <has_text text="PLANTED"/>
                    </assert_contents>
                </element>
            </output_collection>
            <assert_command>
                <has_text text="genotypes_1.vcf.gz.tbi"/>
            </assert_command>
        </test>
    </tests>
    <help><![CDATA[
**What it does**

It scans a population's genotypes for selective sweeps. It fits the population's history to your
data, simulates genomes like yours with and without sweeps, trains a classifier on them, and
applies that along your chromosomes.

**What it needs**

At least 5 diploid individuals from one interbreeding population, sequenced across long contigs.
Give a mask of accessible bases if you have one. Do not filter out rare variants or thin by linkage.

**Reading the results**

Start with the report. The tables come as collections, with one data set for each population.

@READING@
    ]]></help>
    <expand macro="citations"/>
</tool>
