<tool id="sweepflow_simulate" name="sweepflow simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>makes genomes with and without sweeps</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow simulate
@SIMULATE_OPTIONS@
--threads "\${GALAXY_SLOTS:-1}"
--out simulations
    ]]></command>
    <inputs>
        <expand macro="simulate_options"/>
    </inputs>
    <outputs>
        <data name="simulations" format="zip" from_work_dir="simulations" label="${tool.name} on ${on_string}: simulations"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="scenario" value="scenario.yaml" ftype="yaml"/>
            <param name="observation" value="scenario.observation" ftype="zip"/>
            <param name="null" value="true"/>
            <param name="replicates" value="20"/>
            <output name="simulations">
                <expand macro="is_archive" kind="simulations">
                    <has_text text="&quot;purpose&quot;: &quot;null&quot;"/>
                </expand>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It simulates stretches of genome under a scenario. Run it twice: once for **training**, which
gives hard sweeps, soft sweeps, their flanks and neutral stretches, and once for the **null**, which
shows how often a region is false, and how often a sweep is found. The two share no simulation.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
