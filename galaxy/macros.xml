<macros>
    <token name="@TOOL_VERSION@">0.1.0</token>
    <token name="@VERSION_SUFFIX@">0</token>
    <token name="@PROFILE@">23.2</token>

    <xml name="requirements">
        <requirements>
            <container type="docker">localhost/sweepflow:@TOOL_VERSION@</container>
        </requirements>
        <version_command>sweepflow --version</version_command>
    </xml>
    <xml name="citations">
        <citations>
            <citation type="doi">10.1534/g3.118.200262</citation>
        </citations>
    </xml>

    <!-- Galaxy would replace some characters of a name. It is kept whole, and quoted in the command. -->
    <xml name="text" tokens="argument,label,help">
        <param argument="@ARGUMENT@" type="text" optional="true" label="@LABEL@" help="@HELP@">
            <sanitizer sanitize="false"/>
        </param>
    </xml>
    <token name="@FLAG@"><![CDATA[
#import shlex
#def flag($name, $value)
#if str($value) not in ('', 'None')
#echo shlex.quote('--' + $name + '=' + str($value))
#end if
#end def
    ]]></token>

    <xml name="contig_aliases">
        <param argument="--contig-aliases" type="data" format="tabular,csv,txt" optional="true" label="Other names of the contigs"
               help="A table with all the names of one contig in a row. Needed only if the files name them differently."/>
    </xml>
    <xml name="data_inputs">
        <param argument="--vcf" type="data" format="vcf,vcf_bgzip,bcf" multiple="true" label="Genotypes"
               help="One or more files of the same individuals, such as one per chromosome. They need not be phased."/>
        <param argument="--samples" type="data" format="tabular,csv,tsv,txt" optional="true" label="Samples and their populations"
               help="A table with a row for each sample. Without it, all samples are one population."/>
        <expand macro="text" argument="--population-column" label="Its column of populations" help="A heading or a number. Needed only if the table does not say."/>
        <yield/>
        <section name="filters" title="Regions, masks and filters">
            <expand macro="text" argument="--region" label="Regions" help="Such as 2:134000001-140000000, or just a chromosome. Separate several with spaces."/>
            <param argument="--mask" type="data" format="bed,bedgraph,fasta,fasta.gz" multiple="true" optional="true" label="Accessible bases"
                   help="Where genotypes could be called. Without it, a stretch that was not sequenced can look like a sweep."/>
            <param argument="--exclude" type="data" format="bed" multiple="true" optional="true" label="Stretches to leave out"/>
            <param argument="--ancestral" type="data" format="fasta,fasta.gz" multiple="true" optional="true" label="Ancestral bases"/>
            <param argument="--genetic-map" type="data" format="tabular,csv,bedgraph,txt" multiple="true" optional="true" label="Genetic maps" help="Of cumulative cM, or of rates."/>
            <expand macro="text" argument="--mask-keep" label="Values of the mask's accessible rows" help="Such as good, or a range such as 10:100. Needed only if the mask does not say."/>
            <expand macro="text" argument="--map-columns" label="Headings for the maps' columns" help="Such as contig,start,end,cM/Mb. Needed only if the maps do not say."/>
            <expand macro="text" argument="--map-contigs" label="The contig of each map" help="In their order, with commas between. Needed only if they have no column of contigs."/>
            <expand macro="contig_aliases"/>
            <param argument="--min-depth" type="integer" value="0" min="0" label="Least depth of a call" help="Others count as missing."/>
            <param argument="--min-gq" type="integer" value="0" min="0" label="Least genotype quality" help="Others count as missing."/>
        </section>
    </xml>
    <token name="@DATA@"><![CDATA[
#for $file in $vcf
    --vcf '$file'
#end for
$flag('samples', $samples)
$flag('population-column', $population_column)
#for $stretch in str($filters.region or '').split()
    $flag('region', $stretch)
#end for
#for $file in $filters.mask or []
    $flag('mask', $file)
#end for
#for $file in $filters.exclude or []
    $flag('exclude', $file)
#end for
#for $file in $filters.ancestral or []
    $flag('ancestral', $file)
#end for
#for $file in $filters.genetic_map or []
    $flag('genetic-map', $file)
#end for
$flag('mask-keep', $filters.mask_keep)
$flag('map-columns', $filters.map_columns)
$flag('map-contigs', $filters.map_contigs)
$flag('contig-aliases', $filters.contig_aliases)
--min-depth $filters.min_depth
--min-gq $filters.min_gq
    ]]></token>

    <xml name="knowledge_inputs">
        <section name="known" title="What you know about the population">
            <expand macro="text" argument="--species" label="Species in stdpopsim" help="Such as HomSap. Its mean rates are used."/>
            <param name="demography_file" type="data" format="yaml,tabular,csv,txt" optional="true" label="Size history, as a file"
                   help="A Demes model, a table of times and sizes, or the output of SMC++, MSMC2, Stairway Plot or Relate."/>
            <expand macro="text" argument="--demography-columns" label="Headings for that table's columns" help="Such as years,size. Needed only if the table does not say."/>
            <param argument="--generation-time" type="float" min="0" max="1000" optional="true" label="Generation time, in years" help="It converts a table in years."/>
            <param argument="--demography" type="text" optional="true" label="Size history from stdpopsim, if there is no file" help="Such as HomSap/OutOfAfrica_3G09.">
                <validator type="regex" message="Give a model's id, such as HomSap/OutOfAfrica_3G09">^(([A-Za-z]{6}/)?\w+)?$</validator>
            </param>
            <param name="deme" type="text" optional="true" label="The population within that history" help="Needed only if it has several."/>
            <param argument="--mutation-rate" type="float" min="0" max="1" optional="true" label="Mutation rate per base and generation"/>
            <param argument="--recombination-rate" type="float" min="0" max="1" optional="true" label="Recombination rate per base and generation"/>
        </section>
    </xml>
    <token name="@KNOWLEDGE@"><![CDATA[
$flag('species', $known.species)
#set $history = $known.demography_file or $known.demography
#if $history
    $flag('demography', str($history) + (':' + str($known.deme) if $known.deme else ''))
#end if
$flag('demography-columns', $known.demography_columns)
$flag('generation-time', $known.generation_time)
$flag('mutation-rate', $known.mutation_rate)
$flag('recombination-rate', $known.recombination_rate)
    ]]></token>

    <xml name="scenario" token_optional="true" tokens="help">
        <param argument="--scenario" type="data" format="yaml" optional="@OPTIONAL@" label="Scenario" help="@HELP@"/>
    </xml>
    <xml name="model" token_optional="true" tokens="help">
        <param argument="--model" type="data" format="zip" optional="@OPTIONAL@" label="Trained model" help="@HELP@"/>
    </xml>
    <xml name="window_size">
        <param argument="--window-size" type="integer" min="10" optional="true" label="Window size, in bp"
               help="The stretch that gets a class. Leave it empty to have it chosen from the data."/>
    </xml>
    <xml name="architecture">
        <param argument="--architecture" type="select" label="Classifier" help="Ignored if you give a trained model.">
            <option value="multiscale" selected="true">multiscale: sweepflow's own network</option>
            <option value="diploshic">diploshic: the network of Kern and Schrider (2018)</option>
            <option value="extra-trees">extra-trees: quick to train</option>
            <option value="bandpass">bandpass: reads each SNP's allele count</option>
            <option value="exchangeable">exchangeable: reads the genotypes themselves</option>
        </param>
    </xml>
    <xml name="design">
        <param argument="--classes" type="select" label="Classes" help="Two are only for bandpass and exchangeable.">
            <option value="5" selected="true">hard, soft, linked to either, and neutral</option>
            <option value="2">sweep and neutral</option>
        </param>
        <expand macro="text" argument="--bands" label="Bands of the bandpass classifier"
                help="tuned, thesis, or allele frequencies in percent such as 50-55,65-70. Leave it empty to have them learned."/>
    </xml>
    <xml name="phase">
        <param argument="--phased" type="boolean" truevalue="--phased" falsevalue="" label="Use haplotypes"
               help="Only if the genotypes are reliably phased. Haploids and inbred lines always use them."/>
        <param argument="--mispolarisation" type="float" min="0" max="0.5" optional="true" label="Share of ancestral alleles that are wrong"
               help="It matters only with haplotypes and ancestral alleles. Leave it empty for 0.02."/>
    </xml>
    <xml name="replicates" token_least="20">
        <param argument="--replicates" type="integer" value="4000" min="@LEAST@" max="1000000" label="Simulations per class"
               help="More give a better classifier and finer q-values, and take longer."/>
    </xml>
    <xml name="seed">
        <param argument="--seed" type="integer" value="1" min="0" label="Random seed" help="The same seed gives the same results."/>
    </xml>
    <xml name="error_control">
        <param argument="--fdr" type="float" value="0.05" min="0" max="1" label="False discovery rate"
               help="The share of reported regions that may be false."/>
        <param argument="--prevalence" type="float" value="0.01" min="0" max="1" label="Share of windows expected to hold a sweep"
               help="It changes a window's class, but no probability or q-value."/>
    </xml>
    <xml name="calls">
        <param name="summary" type="data" format="json" label="Summary, from sweepflow call"/>
        <param name="windows" type="data" format="tabular" label="Windows, from the same run"/>
        <param name="candidates" type="data" format="tabular" label="Candidates, from the same run"/>
        <param name="sweeps" type="data" format="tabular" label="Regions, from the same run"/>
    </xml>
    <xml name="genes">
        <param argument="--genes" type="data" format="gff3,gff3.gz,gtf,gtf.gz,bed" optional="true" label="Genes to show in the report"/>
    </xml>

    <xml name="by_population" tokens="name,file,format,label">
        <collection name="@NAME@" type="list" label="${tool.name} on ${on_string}: @LABEL@">
            <discover_datasets pattern="(?P&lt;designation&gt;[^/]+)/@FILE@$" directory="results" recurse="true" match_relative_path="true" format="@FORMAT@"/>
        </collection>
    </xml>
    <xml name="report_outputs">
        <data name="report" format="html" from_work_dir="results/report.html" label="${tool.name} on ${on_string}: report"/>
        <collection name="figures" type="list" label="${tool.name} on ${on_string}: figures and tracks">
            <discover_datasets pattern="(?P&lt;designation&gt;.+\.(?P&lt;ext&gt;pdf|bedgraph))$" directory="results/figures"/>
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
once: extract, fit, simulate, featurize, balance, train, predict, call, explain and plot. Use the steps to
inspect or change what passes between them.
    ]]></token>
    <token name="@READING@"><![CDATA[
A **hard** sweep is the rise of one new mutation. A **soft** sweep is the rise of a variant that
was already present, on several haplotypes. Windows beside a sweep are **linked**, and the rest
are **neutral**.

A candidate's **q-value** is the lowest false discovery rate at which it would be reported. It is
only as good as the simulations' likeness to your data, so read the **model check** first. When
that fails, candidates are still ranked, but no region is reported. Coordinates are as in BED.
    ]]></token>
</macros>
