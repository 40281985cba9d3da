<tool id="sweepflow_explain" name="sweepflow explain" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>shows why each region was called</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
mkdir calls &&
ln -s '$summary' calls/summary.json &&
ln -s '$windows' calls/windows.tsv &&
ln -s '$candidates' calls/candidates.tsv &&
ln -s '$sweeps' calls/sweeps.tsv &&
sweepflow explain
'$features'
@EXPLAIN_OPTIONS@
--calls calls
--outdir explanations
    ]]></command>
    <inputs>
        <param name="features" type="data" format="zip" label="Features of the genome"/>
        <expand macro="calls"/>
        <expand macro="explain_options"/>
    </inputs>
    <outputs>
        <data name="explanations" format="tabular" from_work_dir="explanations/explanations.tsv" label="${tool.name} on ${on_string}: explanations"/>
        <collection name="figures" type="list" label="${tool.name} on ${on_string}: heat maps">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.svg$" directory="explanations" format="svg"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="features" value="genome.features" ftype="zip"/>
            <param name="model" value="model" ftype="zip"/>
            <param name="summary" value="calls/summary.json" ftype="json"/>
            <param name="windows" value="calls/windows.tsv" ftype="tabular"/>
            <param name="candidates" value="calls/candidates.tsv" ftype="tabular"/>
            <param name="sweeps" value="calls/sweeps.tsv" ftype="tabular"/>
            <param name="window" value="chr2:500000"/>
            <output name="explanations">
                <assert_contents>
                    <has_text_matching expression="_1\tchr1\t.*diversity"/>
                    <has_text_matching expression="window_1\tchr2\t450000\t"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
For each region, it says in a sentence or two which evidence drove the call, such as lost diversity
or shared haplotypes, and how far that lies from neutral simulations. The heat maps show how much
each statistic counted at each position. Give the table to **sweepflow plot** to have the sentences
in the report.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
