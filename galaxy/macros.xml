<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">26.0</token>

    <xml name="requirements">
        <edam_topics>
            <edam_topic>topic_3056</edam_topic>
        </edam_topics>
        <requirements>
            <requirement type="package" version="@TOOL_VERSION@">sweepflow</requirement>
            <container type="docker">localhost/sweepflow:@TOOL_VERSION@</container>
        </requirements>
        <yield/>
        <version_command>sweepflow --version</version_command>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1534/g3.118.200262</citation>
        </citations>
    </xml>

    <token name="@FLAG@"><![CDATA[
#import shlex
#def flag($name, $value)
#if str($value) not in ('', 'None')
#echo shlex.quote('--' + $name + '=' + str($value))
#end if
#end def
    ]]></token>

    <!-- With its index beside it, a VCF is read by region and in parallel. -->
    <token name="@LINK_VCFS@"><![CDATA[
#set $linked = []
#for $number, $each in enumerate($vcf or [])
    #set $ending, $index, $suffix = {'vcf_bgzip': ('vcf.gz', 'tabix_index', 'tbi'), 'bcf': ('bcf', 'bcf_index', 'csi')}.get($each.ext, ('vcf', '', ''))
    #set $link = 'genotypes_%d.%s' % ($number + 1, $ending)
    #silent $linked.append($link)
    ln -s '$each' '$link' &&
    #if $index and $getattr($each.metadata, $index)
        ## A copy is newer than the data set. An index that is older would be passed over.
        cp '${getattr($each.metadata, $index)}' '${link}.${suffix}' &&
    #end if
#end for
    ]]></token>

    <xml name="demography">
        <param name="demography_file" type="data" format="yaml,tabular,csv,txt" optional="true" label="Size history, as a file"
               help="A Demes model, a table of times and sizes, or the output of SMC++, MSMC2, Stairway Plot or Relate."/>
        <param argument="--demography" type="text" optional="true" label="Size history from stdpopsim, if there is no file" help="Such as HomSap/OutOfAfrica_3G09.">
            <validator type="regex" message="Give a model's id, such as HomSap/OutOfAfrica_3G09">^(([A-Za-z]{6}/)?\w+)?$</validator>
        </param>
        <param name="deme" type="text" optional="true" label="The population within that history" help="Needed only if it has several."/>
    </xml>
    <token name="@DEMOGRAPHY@"><![CDATA[
#set $history = $known.demography_file or $known.demography
#if $history
    $flag('demography', str($history) + (':' + str($known.deme) if $known.deme else ''))
#end if
    ]]></token>
    <xml name="calls">
        <param name="summary" type="data" format="json" label="Summary, from sweepflow call"/>
        <param name="windows" type="data" format="tabular" label="Windows, from the same run"/>
        <param name="candidates" type="data" format="tabular" label="Candidates, from the same run"/>
        <param name="sweeps" type="data" format="tabular" label="Regions, from the same run"/>
    </xml>

    <xml name="by_population" tokens="name,file,format,label">
        <collection name="@NAME@" type="list" label="${tool.name} on ${on_string}: @LABEL@">
            <discover_datasets pattern="(?P&lt;designation&gt;[^/]+)/@FILE@$" directory="results" recurse="true" match_relative_path="true" format="@FORMAT@"/>
            <yield/>
        </collection>
    </xml>
    <xml name="report_outputs">
        <data name="report" format="html" from_work_dir="results/report.html" label="${tool.name} on ${on_string}: report"/>
        <collection name="figures" type="list" label="${tool.name} on ${on_string}: figures, tracks and tables">
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(?P&lt;ext&gt;pdf|bedgraph|tsv))$" directory="results/figures"/>
        </collection>
    </xml>

    <!-- sweepflow's binary files are zip archives, which describe themselves in sweepflow.json. -->
    <xml name="is_archive" tokens="kind">
        <assert_contents>
            <has_archive_member path="sweepflow.json">
                <has_text text="&quot;kind&quot;: &quot;@KIND@&quot;"/>
                <yield/>
            </has_archive_member>
        </assert_contents>
    </xml>
    <xml name="ranks_planted_sweep_first">
        <assert_contents>
            <has_text_matching expression="\Achrom\t.*\nchr1\t\d+\t\d+\t(8[5-9]|9\d|1[01]\d)\d{4}\t"/>
        </assert_contents>
    </xml>

    <token name="@STEPS@"><![CDATA[
This is one step of sweepflow, which finds selective sweeps. **sweepflow run** does all of them at
once: split, extract, fit, simulate, featurize, balance, train, predict, rank, call, explain and plot. Use the steps to
inspect or change what passes between them.
    ]]></token>
    <token name="@READING@"><![CDATA[
A **hard** sweep is the rise of one new mutation. A **soft** sweep is the rise of a variant that
was already present, on several haplotypes. Windows beside a sweep are **linked**, and the rest
are **neutral**.

A candidate's **q-value** is the lowest false discovery rate at which it would be reported. It is
only as good as the simulations' likeness to your data, so read the **model check** first. When
that fails, candidates are still ranked, but no region is reported. Coordinates are as in BED.

The table of **variants** ranks those of each region, with the VCF's own positions. Its **credible
set** holds the favoured one about nine times in ten. A sweep that has ended has no such set.
    ]]></token>
</macros>
