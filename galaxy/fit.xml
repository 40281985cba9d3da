<tool id="sweepflow_fit" name="sweepflow fit" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>describes the population, so that it can be simulated</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow fit
#for $file in $genotypes
    '$file'
#end for
@FIT_OPTIONS@
--threads "\${GALAXY_SLOTS:-1}"
--out scenario.yaml
    ]]></command>
    <inputs>
        <param name="genotypes" type="data" format="zip" multiple="true" label="Genotypes from sweepflow extract"/>
        <expand macro="fit_options"/>
    </inputs>
    <outputs>
        <data name="fitted" format="yaml" from_work_dir="scenario.yaml" label="${tool.name} on ${on_string}: scenario"/>
        <data name="observation" format="zip" from_work_dir="scenario.observation" label="${tool.name} on ${on_string}: observation file"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="genotypes" value="genotypes" ftype="zip"/>
            <param name="window_size" value="40000"/>
            <section name="known">
                <param name="demography" value="HomSap/OutOfAfrica_3G09"/>
                <param name="deme" value="YRI"/>
            </section>
            <output name="fitted">
                <assert_contents>
                    <has_text text="sample_size: 24"/>
                    <has_text text="window_size: 40000"/>
                    <has_text text="OutOfAfrica_3G09"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It estimates the population's diversity, recombination and size history, and chooses a window
size. The result is a **scenario**, a short text that you can read and edit. The **observation
file** holds your data's gaps and missing calls, so that the simulations have the same.
**sweepflow simulate** needs both.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
