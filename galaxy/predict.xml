<tool id="sweepflow_predict" name="sweepflow predict" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>gives each window its class probabilities</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow predict
#for $file in $features
    '$file'
#end for
@PREDICT_OPTIONS@
--out scores
    ]]></command>
    <inputs>
        <param name="features" type="data" format="zip" multiple="true" label="Features of the genome, or of the null"/>
        <expand macro="predict_options"/>
    </inputs>
    <outputs>
        <data name="scores" format="zip" from_work_dir="scores" label="${tool.name} on ${on_string}: scores"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="features" value="genome.features" ftype="zip"/>
            <param name="model" value="model" ftype="zip"/>
            <output name="scores">
                <expand macro="is_archive" kind="scores">
                    <has_text text="&quot;purpose&quot;: &quot;observed&quot;"/>
                    <has_text text="&quot;architecture&quot;: &quot;extra-trees&quot;"/>
                </expand>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It applies a trained model. Run it on the genome's features and on the null's, and give both
results to **sweepflow call**. It refuses features of another sample size or window size than the
model was trained on.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
