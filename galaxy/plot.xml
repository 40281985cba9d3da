<tool id="sweepflow_plot" name="sweepflow plot" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>writes the report</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
#for $number, $population in enumerate($populations)
    mkdir population_$number &&
    ln -s '$population.summary' population_${number}/summary.json &&
    ln -s '$population.windows' population_${number}/windows.tsv &&
    ln -s '$population.candidates' population_${number}/candidates.tsv &&
    ln -s '$population.sweeps' population_${number}/sweeps.tsv &&
    #if $population.explanations
        mkdir population_${number}/explanations &&
        ln -s '$population.explanations' population_${number}/explanations/explanations.tsv &&
    #end if
#end for
sweepflow plot
#for $number in range(len($populations))
    population_$number
#end for
@PLOT_OPTIONS@
--figures results/figures
--out results/report.html
    ]]></command>
    <inputs>
        <repeat name="populations" title="Population" min="1">
            <expand macro="calls"/>
            <param name="explanations" type="data" format="tabular" optional="true" label="Explanations, from sweepflow explain"/>
        </repeat>
        <expand macro="plot_options"/>
    </inputs>
    <outputs>
        <expand macro="report_outputs"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <repeat name="populations">
                <param name="summary" value="calls/summary.json" ftype="json"/>
                <param name="windows" value="calls/windows.tsv" ftype="tabular"/>
                <param name="candidates" value="calls/candidates.tsv" ftype="tabular"/>
                <param name="sweeps" value="calls/sweeps.tsv" ftype="tabular"/>
            </repeat>
            <param name="genes" value="genes.bed" ftype="bed"/>
            <output name="report">
                <assert_contents>
                    <has_text text="PLANTED"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It draws the scan along the chromosomes and each region in detail, with the classifier's accuracy
and the model check. With several populations, it shows which sweeps they share. If Galaxy shows
the report without its figures, download it and open it in your browser.

@READING@

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
