<tool id="sweepflow_extract" name="sweepflow extract" version="@TOOL_VERSION@+galaxy@VERSION_SUFFIX@" profile="@PROFILE@" license="MIT">
    <description>reads one population's genotypes</description>
    <macros>
        <import>macros.xml</import>
        <import>options.xml</import>
    </macros>
    <expand macro="requirements"/>
    <command detect_errors="exit_code"><![CDATA[
@FLAG@
@LINK_VCFS@
sweepflow extract
@EXTRACT_OPTIONS@
--out genotypes
    ]]></command>
    <inputs>
        <expand macro="extract_options"/>
    </inputs>
    <outputs>
        <data name="genotypes" format="zip" from_work_dir="genotypes" label="${tool.name} on ${on_string}: genotypes"/>
    </outputs>
    <tests>
        <test expect_num_outputs="1">
            <param name="vcf" value="toy.vcf.gz" ftype="vcf_bgzip"/>
            <param name="samples" value="awkward.samples.tsv" ftype="tabular"/>
            <param name="population" value="it's $(north)"/>
            <section name="filters">
                <param name="region" value="chr2:1-500,000"/>
            </section>
            <output name="genotypes">
                <expand macro="is_archive" kind="genotypes">
                    <has_text text="&quot;population&quot;: &quot;it's $(north)&quot;"/>
                    <has_text text="&quot;chr2&quot;"/>
                </expand>
            </output>
        </test>
        <test expect_failure="true" expect_exit_code="2">
            <param name="vcf" value="toy.vcf.gz" ftype="vcf_bgzip"/>
            <section name="filters">
                <param name="region" value="chr9"/>
            </section>
            <assert_stderr>
                <has_text text="there is no contig chr9"/>
            </assert_stderr>
        </test>
    </tests>
    <help><![CDATA[
It reads one population's SNPs from VCF or BCF files, and packs them for **sweepflow fit** and
**sweepflow featurize**. Missing calls stay missing. The job's log says how many records were
left out, and why.

@STEPS@
    ]]></help>
    <expand macro="citations"/>
</tool>
