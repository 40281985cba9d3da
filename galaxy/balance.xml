<tool id="sweepflow_balance" name="sweepflow balance" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>draws a training set with equal classes</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow balance
#for $file in $features
    '$file'
#end for
@BALANCE_OPTIONS@
--out training
    ]]></command>
    <inputs>
        <param name="features" type="data" format="zip" multiple="true" label="Features of simulations for training"/>
        <expand macro="balance_options"/>
    </inputs>
    <outputs>
        <data name="training" format="zip" from_work_dir="training" label="${tool.name} on ${on_string}: training set"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="features" value="training.features" ftype="zip"/>
            <output name="training">
                <expand macro="is_archive" kind="training">
                    <has_text text="&quot;purpose&quot;: &quot;training&quot;"/>
                </expand>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It draws equal numbers of the five classes. A tenth is set aside to calibrate the classifier,
and another tenth to measure the classifier's accuracy.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
