<tool id="sweepflow_split" name="sweepflow split" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads the genotypes once for all populations</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
@LINK_VCFS@
sweepflow split
@SPLIT_OPTIONS@
--outdir records
    ]]></command>
    <inputs>
        <expand macro="split_options"/>
    </inputs>
    <outputs>
        <collection name="records" type="list" label="${tool.name} on ${on_string}: records">
            <discover_datasets pattern="(?P&lt;designation&gt;.+)\.records$" directory="records" format="zip"/>
        </collection>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="vcf" value="toy.vcf.gz" ftype="vcf_bgzip"/>
            <param name="samples" value="toy.samples.tsv" ftype="tabular"/>
            <output_collection name="records" type="list" count="2">
                <element name="south">
                    <expand macro="is_archive" kind="records"/>
                </element>
            </output_collection>
        </test>
    </tests>
    <help><![CDATA[
With many populations in one file, this saves reading it for each. Give each population's records
to **sweepflow extract**, with any mask or map.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
