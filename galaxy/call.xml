<tool id="sweepflow_call" name="sweepflow call" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>ranks candidate sweeps and controls false discoveries</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow call
'$genome_scores'
'$null_scores'
@CALL_OPTIONS@
--outdir calls
    ]]></command>
    <inputs>
        <param name="genome_scores" type="data" format="zip" label="Scores of the genome"/>
        <param name="null_scores" type="data" format="zip" label="Scores of the null"/>
        <expand macro="call_options"/>
    </inputs>
    <outputs>
        <data name="sweeps" format="tabular" from_work_dir="calls/sweeps.tsv" label="${tool.name} on ${on_string}: regions"/>
        <data name="sweeps_bed" format="bed" from_work_dir="calls/sweeps.bed" label="${tool.name} on ${on_string}: regions as BED"/>
        <data name="candidates" format="tabular" from_work_dir="calls/candidates.tsv" label="${tool.name} on ${on_string}: candidates"/>
        <data name="windows" format="tabular" from_work_dir="calls/windows.tsv" label="${tool.name} on ${on_string}: windows"/>
        <data name="variant_table" format="tabular" from_work_dir="calls/variants.tsv" label="${tool.name} on ${on_string}: variants">
            <filter>variants</filter>
        </data>
        <data name="gene_table" format="tabular" from_work_dir="calls/genes.tsv" label="${tool.name} on ${on_string}: genes">
            <filter>genes</filter>
        </data>
        <data name="gene_set_table" format="tabular" from_work_dir="calls/gene_sets.tsv" label="${tool.name} on ${on_string}: gene sets">
            <filter>gene_sets</filter>
        </data>
        <data name="summary" format="json" from_work_dir="calls/summary.json" label="${tool.name} on ${on_string}: summary"/>
    </outputs>
    <tests>
        <test expect_num_outputs="5">
            <param name="genome_scores" value="genome.scores" ftype="zip"/>
            <param name="null_scores" value="null.scores" ftype="zip"/>
            <param name="fdr" value="0.2"/>
            <output name="candidates">
                <expand macro="ranks_planted_sweep_first"/>
            </output>
            <output name="summary">
                <assert_contents>
                    <has_text text="&quot;fdr&quot;: 0.2"/>
                </assert_contents>
            </output>
        </test>
        <test expect_num_outputs="8">
            <param name="genome_scores" value="genome.scores" ftype="zip"/>
            <param name="null_scores" value="null.scores" ftype="zip"/>
            <param name="fdr" value="0.2"/>
            <param name="variants" value="ranking" ftype="zip"/>
            <param name="genes" value="genes.bed" ftype="bed"/>
            <param name="gene_sets" value="sets.gmt" ftype="tabular"/>
            <output name="variant_table">
                <assert_contents>
                    <has_text text="in_credible_set"/>
                </assert_contents>
            </output>
            <output name="gene_table">
                <assert_contents>
                    <has_text text="PLANTED"/>
                </assert_contents>
            </output>
            <output name="gene_set_table">
                <assert_contents>
                    <has_text text="planted_set"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It joins neighbouring windows into candidates, and compares each with the null. Those that pass
the false discovery rate are the regions. With the ranking of **sweepflow rank** it names their
variants, and with an annotation their genes.

@READING@

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
