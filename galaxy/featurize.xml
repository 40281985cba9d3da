<tool id="sweepflow_featurize" name="sweepflow featurize" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>computes statistics in windows</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
sweepflow featurize
#for $file in $sources
    '$file'
#end for
@FEATURIZE_OPTIONS@
--out features
    ]]></command>
    <inputs>
        <param name="sources" type="data" format="zip" multiple="true" label="Genotypes from sweepflow extract, or simulations"/>
        <expand macro="featurize_options"/>
    </inputs>
    <outputs>
        <data name="features" format="zip" from_work_dir="features" label="${tool.name} on ${on_string}: features"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="sources" value="genotypes" ftype="zip"/>
            <param name="scenario" value="scenario.yaml" ftype="yaml"/>
            <param name="architecture" value="extra-trees"/>
            <output name="features">
                <expand macro="is_archive" kind="features">
                    <has_text text="&quot;purpose&quot;: &quot;observed&quot;"/>
                    <has_text text="&quot;window_size&quot;: 50000"/>
                </expand>
            </output>
        </test>
    </tests>
    <help><![CDATA[
It measures diversity, the allele frequency spectrum, linkage and the likeness of individuals in
each window and its neighbours. Real and simulated data pass through the same code. Choose the
same classifier here as in **sweepflow train**.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
