<tool id="sweepflow_rank" name="sweepflow rank" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>finds which variant of each candidate was favoured</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow rank
'$genome_scores'
'$null_scores'
@RANK_OPTIONS@
--threads "\${GALAXY_SLOTS:-1}"
--out ranking
    ]]></command>
    <inputs>
        <param name="genome_scores" type="data" format="zip" label="Scores of the genome"/>
        <param name="null_scores" type="data" format="zip" label="Scores of the null"/>
        <expand macro="rank_options"/>
    </inputs>
    <outputs>
        <data name="ranking" format="zip" from_work_dir="ranking" label="${tool.name} on ${on_string}: ranked variants"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="genome_scores" value="genome.scores" ftype="zip"/>
            <param name="null_scores" value="null.scores" ftype="zip"/>
            <param name="genotypes" value="genotypes" ftype="zip"/>
            <param name="scenario" value="scenario.yaml" ftype="yaml"/>
            <param name="observation" value="scenario.observation" ftype="zip"/>
            <param name="replicates" value="20"/>
            <output name="ranking">
                <expand macro="is_archive" kind="ranking">
                    <has_text text="&quot;window_size&quot;: 50000"/>
                </expand>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It simulates sweeps in a population like yours, learns how the carriers of a favoured variant differ
from the others, and gives each variant of every candidate its probability of being that one. Give
the result to **sweepflow call**, with the same scores, for the table of variants.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
