<tool id="sweepflow_simulate" name="sweepflow simulate" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>makes genomes with and without sweeps</description>
    <macros>
        <import>macros.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow simulate
--scenario '$scenario'
$flag('observation', $observation)
--replicates $replicates
$null
--seed $seed
--threads "\${GALAXY_SLOTS:-1}"
--out simulations
    ]]></command>
    <inputs>
        <expand macro="scenario" optional="false" help="From sweepflow fit, or your own."/>
        <param argument="--observation" type="data" format="zip" optional="true" label="Observation file" help="A scenario from sweepflow fit needs the one that came with it."/>
        <param argument="--null" type="boolean" truevalue="--null" falsevalue="" checked="false" label="Simulate for the null, instead of for training"/>
        <expand macro="replicates"/>
        <expand macro="seed"/>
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
It simulates short stretches of genome under a scenario. Run it twice: once for **training**, which
gives hard sweeps, soft sweeps, their flanks and neutral stretches, and once for the **null**, which
shows how often the classifier sees a sweep where there is none. The two share no simulation.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
