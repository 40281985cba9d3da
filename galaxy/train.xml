<tool id="sweepflow_train" name="sweepflow train" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>teaches a classifier to tell sweeps apart</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow train
'$training'
@TRAIN_OPTIONS@
--metrics metrics.json
--out model
    ]]></command>
    <inputs>
        <param name="training" type="data" format="zip" label="Training set from sweepflow balance"/>
        <expand macro="train_options"/>
    </inputs>
    <outputs>
        <data name="model" format="zip" from_work_dir="model" label="${tool.name} on ${on_string}: model"/>
        <data name="metrics" format="json" from_work_dir="metrics.json" label="${tool.name} on ${on_string}: accuracy"/>
    </outputs>
    <tests>
        <test expect_num_outputs="2">
            <param name="training" value="balanced" ftype="zip"/>
            <param name="architecture" value="extra-trees"/>
            <output name="model">
                <expand macro="is_archive" kind="model">
                    <has_text text="&quot;architecture&quot;: &quot;extra-trees&quot;"/>
                </expand>
            </output>
            <output name="metrics">
                <assert_contents>
                    <has_text text="&quot;training_examples&quot;: 105"/>
                </assert_contents>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It trains a classifier on the simulations, and tests it on some that it has not seen. Guessing
would be right one time in five. Keep the model to scan other data of the same sample size and
diversity. When you upload a model, set its type to zip, so that Galaxy does not unpack it.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
