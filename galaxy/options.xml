<!-- Made from the declared options by `make generate`. Edit those, and not this file. -->
<macros>
    <xml name="run_options">
        <param argument="--vcf" label="Genotypes" help="VCF or BCF files of the same samples, such as one per chromosome." type="data" format="vcf,vcf_bgzip,bcf" multiple="true" optional="true" />
        <param argument="--plink" label="Genotypes in PLINK's format" help="In place of --vcf, PLINK's .pgen or .bed files, each with its two tables beside it." type="data" format="pbed" multiple="true" optional="true" />
        <param argument="--samples" label="Samples and their populations" help="A table of samples and their populations; without it, all are one population." type="data" format="tabular,csv,tsv,txt" optional="true" />
        <param argument="--population-column" label="Its column of populations" help="The heading or number of its column of populations, if that is unclear; or none." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <section name="filters" title="Regions, masks and filters">
            <param argument="--region" label="Regions" help="Read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive). Separate several with spaces." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--min-depth" label="Least depth of a call" help="Calls with a lower FORMAT/DP count as missing." type="integer" min="0" max="4294967295" value="0" />
            <param argument="--min-gq" label="Least genotype quality" help="Calls with a lower FORMAT/GQ count as missing." type="integer" min="0" max="4294967295" value="0" />
            <param argument="--contig-aliases" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." type="data" format="tabular,csv,txt" optional="true" />
            <param argument="--mask" label="Accessible bases" help="Where genotypes could be called: BED files to keep, or FASTA in which N is inaccessible." type="data" format="bed,bedgraph,fasta,fasta.gz" multiple="true" optional="true" />
            <param argument="--mask-keep" label="Values of the mask's accessible rows" help="The values of a mask's accessible rows, if it does not say: such as good, or 10:100." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--exclude" label="Stretches to leave out" help="BED files of stretches to leave out." type="data" format="bed" multiple="true" optional="true" />
            <param argument="--ancestral" label="Ancestral bases" help="FASTA files of ancestral bases; without them, INFO/AA where the VCF has it." type="data" format="fasta,fasta.gz" multiple="true" optional="true" />
            <param argument="--genetic-map" label="Genetic maps" help="Genetic maps, of cumulative cM or of rates." type="data" format="tabular,csv,bedgraph,txt" multiple="true" optional="true" />
            <param argument="--map-columns" label="Headings for the maps' columns" help="Headings for a map that does not say, such as contig,start,end,cM/Mb; _ skips a column." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--map-contigs" label="The contig of each map" help="The contig of each map that has no column of them, in order; by default that in its name." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
        </section>
        <param argument="--population" label="Populations to analyse" help="Which to analyse; by default all that are large enough. Separate several with commas." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--contrast" label="Populations to contrast with" help="A related population to scan against, which finds more and says whether it swept too. A second one gives PBS. Separate several with commas." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <section name="known" title="What you know about the population">
            <param argument="--species" label="Species" help="Take the mean rates of a species in stdpopsim, such as HomSap." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <expand macro="demography" />
            <param argument="--demography-columns" label="Headings for that table's columns" help="Headings for a table that does not say, such as years,size; _ skips a column." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--generation-time" label="Generation time, in years" help="Gives dates in years, and converts a table in years; by default that of the species." type="float" min="0" max="1000" optional="true" />
            <param argument="--mutation-rate" label="Mutation rate" help="Per base and generation." type="float" min="0" max="1" optional="true" />
            <param argument="--recombination-rate" label="Recombination rate" help="Per base and generation." type="float" min="0" max="1" optional="true" />
        </section>
        <param argument="--phased" label="Use haplotypes" help="Use haplotypes, and ancestral alleles if they are known; for data that are phased along whole contigs, and always so for haploids." type="boolean" truevalue="--phased" falsevalue="" />
        <param argument="--mispolarisation" label="Share of ancestral alleles that are wrong" help="The share of ancestral alleles that are wrong, which training mimics; 0.02 by default." type="float" min="0" max="0.5" optional="true" />
        <param argument="--seed" label="Random seed" help="The same seed gives the same results." type="integer" min="0" max="4294967295" value="1" />
        <param argument="--max-age" label="Oldest sweep, in Ne generations" help="Look only for sweeps that ended within so many times Ne generations; by default 0.5, or a given scenario's ages. A lower value leaves fewer dips in diversity to mistake." type="float" min="0" max="2" optional="true" />
        <param argument="--replicates" label="Simulations per class" help="More give a better classifier and finer q-values, and take longer; counted per class. By default 1,000 long segments, or 4,000 single frames." type="integer" min="1" max="1000000" optional="true" />
        <param argument="--architecture" label="Classifier" help="The classifier; by default density, or that of a trained model." type="select">
            <option value="density" selected="true">density: a convolutional network that runs along whole chromosomes, over summary statistics at several scales</option>
            <option value="multiscale">multiscale: a convolutional network over summary statistics at several scales</option>
            <option value="diploshic">diploshic: the convolutional network of diploS/HIC</option>
            <option value="extra-trees">extra-trees: an Extra-Trees classifier</option>
            <option value="bandpass">bandpass: a convolutional network over the SNPs' allele counts, behind band-pass filters</option>
            <option value="exchangeable">exchangeable: a permutation-invariant network over the genotypes (Chan et al. 2018)</option>
        </param>
        <param argument="--classes" label="Classes" help="5 are hard, soft, linked to either, and neutral; 2 are sweep and neutral, for bandpass and exchangeable." type="select">
            <option value="5" selected="true">5</option>
            <option value="2">2</option>
        </param>
        <param argument="--bands" label="Bands of allele frequency" help="For bandpass: learned, which is the default, tuned, thesis, or allele frequencies in percent such as 50-55,65-70." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--fdr" label="False discovery rate" help="The share of reported regions that may be false." type="float" min="0" max="1" value="0.05" />
        <param argument="--prevalence" label="Prevalence of sweeps" help="The share of windows expected to hold a sweep; it changes a window's class, but no probability or q-value." type="float" min="0" max="1" value="0.01" />
        <param argument="--genes" label="Genes" help="An annotation, as GFF3, GTF or BED." type="data" format="gff3,gff3.gz,gtf,gtf.gz,bed" optional="true" />
        <param argument="--gene-sets" label="Gene sets" help="Sets of those genes, in the GMT format, to test for an excess of regions." type="data" format="tabular,txt" optional="true" />
        <param argument="--window-size" label="Window size, in bp" help="The stretch that gets a class; a frame is 11 of them. By default it follows the data. The regions of several sizes are reconciled." type="integer" min="10" max="4294967295" optional="true" />
        <param argument="--scenario" label="Scenario" help="A scenario file, paper-constant or paper-mosquito: train on it instead of fitting one." type="data" format="yaml" optional="true" />
        <param argument="--model" label="Trained model" help="A trained model: use it instead of training one." type="data" format="zip" optional="true" />
    </xml>
    <token name="@RUN_OPTIONS@">
#for $each in $vcf or []
    $flag('vcf', $each)
#end for
#for $each in $plink or []
    $flag('plink', $each.extra_files_path + '/' + str($each.metadata.base_name) + '.bed')
#end for
$flag('samples', $samples)
$flag('population-column', $population_column)
#for $each in str($filters.region or '').split(None)
    $flag('region', $each.strip())
#end for
$flag('min-depth', $filters.min_depth)
$flag('min-gq', $filters.min_gq)
$flag('contig-aliases', $filters.contig_aliases)
#for $each in $filters.mask or []
    $flag('mask', $each)
#end for
$flag('mask-keep', $filters.mask_keep)
#for $each in $filters.exclude or []
    $flag('exclude', $each)
#end for
#for $each in $filters.ancestral or []
    $flag('ancestral', $each)
#end for
#for $each in $filters.genetic_map or []
    $flag('genetic-map', $each)
#end for
$flag('map-columns', $filters.map_columns)
$flag('map-contigs', $filters.map_contigs)
#for $each in str($population or '').split(',')
    $flag('population', $each.strip())
#end for
#for $each in str($contrast or '').split(',')
    $flag('contrast', $each.strip())
#end for
$flag('species', $known.species)
@DEMOGRAPHY@
$flag('demography-columns', $known.demography_columns)
$flag('generation-time', $known.generation_time)
$flag('mutation-rate', $known.mutation_rate)
$flag('recombination-rate', $known.recombination_rate)
$phased
$flag('mispolarisation', $mispolarisation)
$flag('seed', $seed)
$flag('max-age', $max_age)
$flag('replicates', $replicates)
#if not $model
$flag('architecture', $architecture)
#end if
#if not $model
$flag('classes', $classes)
#end if
#if not $model
$flag('bands', $bands)
#end if
$flag('fdr', $fdr)
$flag('prevalence', $prevalence)
$flag('genes', $genes)
$flag('gene-sets', $gene_sets)
$flag('window-size', $window_size)
$flag('scenario', $scenario)
$flag('model', $model)
    </token>
    <xml name="split_options">
        <param argument="--vcf" label="Genotypes" help="VCF or BCF files of the same samples, such as one per chromosome." type="data" format="vcf,vcf_bgzip,bcf" multiple="true" optional="true" />
        <param argument="--plink" label="Genotypes in PLINK's format" help="In place of --vcf, PLINK's .pgen or .bed files, each with its two tables beside it." type="data" format="pbed" multiple="true" optional="true" />
        <param argument="--samples" label="Samples and their populations" help="A table of samples and their populations; without it, all are one population." type="data" format="tabular,csv,tsv,txt" optional="true" />
        <param argument="--population-column" label="Its column of populations" help="The heading or number of its column of populations, if that is unclear; or none." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <section name="filters" title="Regions, masks and filters">
            <param argument="--region" label="Regions" help="Read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive). Separate several with spaces." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--min-depth" label="Least depth of a call" help="Calls with a lower FORMAT/DP count as missing." type="integer" min="0" max="4294967295" value="0" />
            <param argument="--min-gq" label="Least genotype quality" help="Calls with a lower FORMAT/GQ count as missing." type="integer" min="0" max="4294967295" value="0" />
        </section>
        <param argument="--population" label="Populations to analyse" help="Which to analyse; by default all that are large enough. Separate several with commas." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--contrast" label="Populations to contrast with" help="A related population to scan against, which finds more and says whether it swept too. A second one gives PBS. Separate several with commas." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <token name="@SPLIT_OPTIONS@">
#for $each in $vcf or []
    $flag('vcf', $each)
#end for
#for $each in $plink or []
    $flag('plink', $each.extra_files_path + '/' + str($each.metadata.base_name) + '.bed')
#end for
$flag('samples', $samples)
$flag('population-column', $population_column)
#for $each in str($filters.region or '').split(None)
    $flag('region', $each.strip())
#end for
$flag('min-depth', $filters.min_depth)
$flag('min-gq', $filters.min_gq)
#for $each in str($population or '').split(',')
    $flag('population', $each.strip())
#end for
#for $each in str($contrast or '').split(',')
    $flag('contrast', $each.strip())
#end for
    </token>
    <xml name="extract_options">
        <param argument="--vcf" label="Genotypes" help="VCF or BCF files of the same samples, such as one per chromosome." type="data" format="vcf,vcf_bgzip,bcf" multiple="true" optional="true" />
        <param argument="--plink" label="Genotypes in PLINK's format" help="In place of --vcf, PLINK's .pgen or .bed files, each with its two tables beside it." type="data" format="pbed" multiple="true" optional="true" />
        <param argument="--samples" label="Samples and their populations" help="A table of samples and their populations; without it, all are one population." type="data" format="tabular,csv,tsv,txt" optional="true" />
        <param argument="--population-column" label="Its column of populations" help="The heading or number of its column of populations, if that is unclear; or none." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <section name="filters" title="Regions, masks and filters">
            <param argument="--region" label="Regions" help="Read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive). Separate several with spaces." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--min-depth" label="Least depth of a call" help="Calls with a lower FORMAT/DP count as missing." type="integer" min="0" max="4294967295" value="0" />
            <param argument="--min-gq" label="Least genotype quality" help="Calls with a lower FORMAT/GQ count as missing." type="integer" min="0" max="4294967295" value="0" />
            <param argument="--contig-aliases" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." type="data" format="tabular,csv,txt" optional="true" />
            <param argument="--mask" label="Accessible bases" help="Where genotypes could be called: BED files to keep, or FASTA in which N is inaccessible." type="data" format="bed,bedgraph,fasta,fasta.gz" multiple="true" optional="true" />
            <param argument="--mask-keep" label="Values of the mask's accessible rows" help="The values of a mask's accessible rows, if it does not say: such as good, or 10:100." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--exclude" label="Stretches to leave out" help="BED files of stretches to leave out." type="data" format="bed" multiple="true" optional="true" />
            <param argument="--ancestral" label="Ancestral bases" help="FASTA files of ancestral bases; without them, INFO/AA where the VCF has it." type="data" format="fasta,fasta.gz" multiple="true" optional="true" />
            <param argument="--genetic-map" label="Genetic maps" help="Genetic maps, of cumulative cM or of rates." type="data" format="tabular,csv,bedgraph,txt" multiple="true" optional="true" />
            <param argument="--map-columns" label="Headings for the maps' columns" help="Headings for a map that does not say, such as contig,start,end,cM/Mb; _ skips a column." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--map-contigs" label="The contig of each map" help="The contig of each map that has no column of them, in order; by default that in its name." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
        </section>
        <param argument="--population" label="Population to read" help="Which to read, if --samples lists several." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--records" label="Or one population's records, from sweepflow split" help="In place of --vcf, one population's files from split." type="data" format="zip" multiple="true" optional="true" />
    </xml>
    <token name="@EXTRACT_OPTIONS@">
#for $each in $vcf or []
    $flag('vcf', $each)
#end for
#for $each in $plink or []
    $flag('plink', $each.extra_files_path + '/' + str($each.metadata.base_name) + '.bed')
#end for
$flag('samples', $samples)
$flag('population-column', $population_column)
#for $each in str($filters.region or '').split(None)
    $flag('region', $each.strip())
#end for
$flag('min-depth', $filters.min_depth)
$flag('min-gq', $filters.min_gq)
$flag('contig-aliases', $filters.contig_aliases)
#for $each in $filters.mask or []
    $flag('mask', $each)
#end for
$flag('mask-keep', $filters.mask_keep)
#for $each in $filters.exclude or []
    $flag('exclude', $each)
#end for
#for $each in $filters.ancestral or []
    $flag('ancestral', $each)
#end for
#for $each in $filters.genetic_map or []
    $flag('genetic-map', $each)
#end for
$flag('map-columns', $filters.map_columns)
$flag('map-contigs', $filters.map_contigs)
$flag('population', $population)
#for $each in $records or []
    $flag('records', $each)
#end for
    </token>
    <xml name="fit_options">
        <param argument="--contrast" label="Populations to contrast with" help="A related population to scan against, which finds more and says whether it swept too. A second one gives PBS. Separate several with commas." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <section name="known" title="What you know about the population">
            <param argument="--species" label="Species" help="Take the mean rates of a species in stdpopsim, such as HomSap." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <expand macro="demography" />
            <param argument="--demography-columns" label="Headings for that table's columns" help="Headings for a table that does not say, such as years,size; _ skips a column." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--generation-time" label="Generation time, in years" help="Gives dates in years, and converts a table in years; by default that of the species." type="float" min="0" max="1000" optional="true" />
            <param argument="--mutation-rate" label="Mutation rate" help="Per base and generation." type="float" min="0" max="1" optional="true" />
            <param argument="--recombination-rate" label="Recombination rate" help="Per base and generation." type="float" min="0" max="1" optional="true" />
        </section>
        <param argument="--phased" label="Use haplotypes" help="Use haplotypes, and ancestral alleles if they are known; for data that are phased along whole contigs, and always so for haploids." type="boolean" truevalue="--phased" falsevalue="" />
        <param argument="--mispolarisation" label="Share of ancestral alleles that are wrong" help="The share of ancestral alleles that are wrong, which training mimics; 0.02 by default." type="float" min="0" max="0.5" optional="true" />
        <param argument="--seed" label="Random seed" help="The same seed gives the same results." type="integer" min="0" max="4294967295" value="1" />
        <param argument="--max-age" label="Oldest sweep, in Ne generations" help="Look only for sweeps that ended within so many times Ne generations; by default 0.5, or a given scenario's ages. A lower value leaves fewer dips in diversity to mistake." type="float" min="0" max="2" optional="true" />
        <param argument="--window-size" label="Window size, in bp" help="The stretch that gets a class; a frame is 11 of them." type="integer" min="10" max="4294967295" optional="true" />
        <param argument="--scenario" label="Scenario" help="A scenario file, paper-constant or paper-mosquito: adapt it to the data instead of fitting." type="data" format="yaml" optional="true" />
        <param argument="--model" label="Trained model" help="A trained model: check that it suits the data, and keep its window size." type="data" format="zip" optional="true" />
    </xml>
    <token name="@FIT_OPTIONS@">
#for $each in str($contrast or '').split(',')
    $flag('contrast', $each.strip())
#end for
$flag('species', $known.species)
@DEMOGRAPHY@
$flag('demography-columns', $known.demography_columns)
$flag('generation-time', $known.generation_time)
$flag('mutation-rate', $known.mutation_rate)
$flag('recombination-rate', $known.recombination_rate)
$phased
$flag('mispolarisation', $mispolarisation)
$flag('seed', $seed)
$flag('max-age', $max_age)
$flag('window-size', $window_size)
$flag('scenario', $scenario)
$flag('model', $model)
    </token>
    <xml name="simulate_options">
        <param argument="--seed" label="Random seed" help="The same seed gives the same results." type="integer" min="0" max="4294967295" value="1" />
        <param argument="--replicates" label="Simulations per class" help="More give a better classifier and finer q-values, and take longer; counted per class. By default 1,000 long segments, or 4,000 single frames." type="integer" min="1" max="1000000" optional="true" />
        <section name="known" title="What you know about the population">
            <param argument="--species" label="Species" help="Take the mean rates of a species in stdpopsim, such as HomSap." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <expand macro="demography" />
            <param argument="--demography-columns" label="Headings for that table's columns" help="Headings for a table that does not say, such as years,size; _ skips a column." type="text" optional="true">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--generation-time" label="Generation time, in years" help="Gives dates in years, and converts a table in years; by default that of the species." type="float" min="0" max="1000" optional="true" />
            <param argument="--mutation-rate" label="Mutation rate" help="Per base and generation." type="float" min="0" max="1" optional="true" />
            <param argument="--recombination-rate" label="Recombination rate" help="Per base and generation." type="float" min="0" max="1" optional="true" />
        </section>
        <param argument="--observation" label="Observation file" help="The scenario's binary file of masks and missing calls, if it is not beside it." type="data" format="zip" optional="true" />
        <param argument="--window-size" label="Window size, in bp" help="The stretch that gets a class; a frame is 11 of them." type="integer" min="10" max="4294967295" optional="true" />
        <param argument="--scenario" label="Scenario" help="A scenario file, paper-constant or paper-mosquito: what to simulate." type="data" format="yaml" />
        <param argument="--null" label="Simulate for the null" help="Make the replicates that `call` tests against, instead of those for training." type="boolean" truevalue="--null" falsevalue="" />
        <param argument="--architecture" label="Classifier" help="The classifier that is to be trained. Any but the default needs only single frames." type="select">
            <option value="density" selected="true">density: a convolutional network that runs along whole chromosomes, over summary statistics at several scales</option>
            <option value="multiscale">multiscale: a convolutional network over summary statistics at several scales</option>
            <option value="diploshic">diploshic: the convolutional network of diploS/HIC</option>
            <option value="extra-trees">extra-trees: an Extra-Trees classifier</option>
            <option value="bandpass">bandpass: a convolutional network over the SNPs' allele counts, behind band-pass filters</option>
            <option value="exchangeable">exchangeable: a permutation-invariant network over the genotypes (Chan et al. 2018)</option>
        </param>
    </xml>
    <token name="@SIMULATE_OPTIONS@">
$flag('seed', $seed)
$flag('replicates', $replicates)
$flag('species', $known.species)
@DEMOGRAPHY@
$flag('demography-columns', $known.demography_columns)
$flag('generation-time', $known.generation_time)
$flag('mutation-rate', $known.mutation_rate)
$flag('recombination-rate', $known.recombination_rate)
$flag('observation', $observation)
$flag('window-size', $window_size)
$flag('scenario', $scenario)
$null
$flag('architecture', $architecture)
    </token>
    <xml name="featurize_options">
        <param argument="--observation" label="Observation file" help="The scenario's binary file of masks and missing calls, if it is not beside it." type="data" format="zip" optional="true" />
        <param argument="--window-size" label="Window size, in bp" help="The stretch that gets a class; a frame is 11 of them." type="integer" min="10" max="4294967295" optional="true" />
        <param argument="--scenario" label="Scenario" help="A scenario file, paper-constant or paper-mosquito: take the window size and filters from it." type="data" format="yaml" optional="true" />
        <param argument="--model" label="Trained model" help="A trained model: make the features that it reads." type="data" format="zip" optional="true" />
        <param argument="--architecture" label="Classifier" help="The classifier; by default density, or that of a trained model." type="select">
            <option value="density" selected="true">density: a convolutional network that runs along whole chromosomes, over summary statistics at several scales</option>
            <option value="multiscale">multiscale: a convolutional network over summary statistics at several scales</option>
            <option value="diploshic">diploshic: the convolutional network of diploS/HIC</option>
            <option value="extra-trees">extra-trees: an Extra-Trees classifier</option>
            <option value="bandpass">bandpass: a convolutional network over the SNPs' allele counts, behind band-pass filters</option>
            <option value="exchangeable">exchangeable: a permutation-invariant network over the genotypes (Chan et al. 2018)</option>
        </param>
    </xml>
    <token name="@FEATURIZE_OPTIONS@">
$flag('observation', $observation)
$flag('window-size', $window_size)
$flag('scenario', $scenario)
$flag('model', $model)
#if not $model
$flag('architecture', $architecture)
#end if
    </token>
    <xml name="balance_options">
        <param argument="--seed" label="Random seed" help="The same seed gives the same results." type="integer" min="0" max="4294967295" value="1" />
    </xml>
    <token name="@BALANCE_OPTIONS@">
$flag('seed', $seed)
    </token>
    <xml name="train_options">
        <param argument="--seed" label="Random seed" help="The same seed gives the same results." type="integer" min="0" max="4294967295" value="1" />
        <param argument="--architecture" label="Classifier" help="The classifier; by default density, or that of a trained model." type="select">
            <option value="density" selected="true">density: a convolutional network that runs along whole chromosomes, over summary statistics at several scales</option>
            <option value="multiscale">multiscale: a convolutional network over summary statistics at several scales</option>
            <option value="diploshic">diploshic: the convolutional network of diploS/HIC</option>
            <option value="extra-trees">extra-trees: an Extra-Trees classifier</option>
            <option value="bandpass">bandpass: a convolutional network over the SNPs' allele counts, behind band-pass filters</option>
            <option value="exchangeable">exchangeable: a permutation-invariant network over the genotypes (Chan et al. 2018)</option>
        </param>
        <param argument="--classes" label="Classes" help="5 are hard, soft, linked to either, and neutral; 2 are sweep and neutral, for bandpass and exchangeable." type="select">
            <option value="5" selected="true">5</option>
            <option value="2">2</option>
        </param>
        <param argument="--bands" label="Bands of allele frequency" help="For bandpass: learned, which is the default, tuned, thesis, or allele frequencies in percent such as 50-55,65-70." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--test" label="Other simulations to test on" help="features, or such a folder, to test on instead of a part of the training set." type="data" format="zip" optional="true" />
    </xml>
    <token name="@TRAIN_OPTIONS@">
$flag('seed', $seed)
$flag('architecture', $architecture)
$flag('classes', $classes)
$flag('bands', $bands)
$flag('test', $test)
    </token>
    <xml name="predict_options">
        <param argument="--model" label="Trained model" help="A trained model: from train." type="data" format="zip" />
    </xml>
    <token name="@PREDICT_OPTIONS@">
$flag('model', $model)
    </token>
    <xml name="rank_options">
        <param argument="--observation" label="Observation file" help="The scenario's binary file of masks and missing calls, if it is not beside it." type="data" format="zip" optional="true" />
        <param argument="--seed" label="Random seed" help="The same seed gives the same results." type="integer" min="0" max="4294967295" value="1" />
        <param argument="--replicates" label="Simulations per class" help="More give a better classifier and finer q-values, and take longer; counted per class. By default 1,000 long segments, or 4,000 single frames." type="integer" min="1" max="1000000" optional="true" />
        <param argument="--genotypes" label="Genotypes from sweepflow extract" help="Those that were scanned, and those of any contrast." type="data" format="zip" multiple="true" />
        <param argument="--scenario" label="Scenario" help="A scenario file, paper-constant or paper-mosquito: the one that was fitted to them." type="data" format="yaml" />
    </xml>
    <token name="@RANK_OPTIONS@">
$flag('observation', $observation)
$flag('seed', $seed)
$flag('replicates', $replicates)
#for $each in $genotypes or []
    $flag('genotypes', $each)
#end for
$flag('scenario', $scenario)
    </token>
    <xml name="call_options">
        <param argument="--fdr" label="False discovery rate" help="The share of reported regions that may be false." type="float" min="0" max="1" value="0.05" />
        <param argument="--prevalence" label="Prevalence of sweeps" help="The share of windows expected to hold a sweep; it changes a window's class, but no probability or q-value." type="float" min="0" max="1" value="0.01" />
        <param argument="--genes" label="Genes" help="An annotation, as GFF3, GTF or BED." type="data" format="gff3,gff3.gz,gtf,gtf.gz,bed" optional="true" />
        <param argument="--gene-sets" label="Gene sets" help="Sets of those genes, in the GMT format, to test for an excess of regions." type="data" format="tabular,txt" optional="true" />
        <param argument="--contig-aliases" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." type="data" format="tabular,csv,txt" optional="true" />
        <param argument="--variants" label="Ranked variants, from sweepflow rank" help="A file from rank, for each window size. A folder of results has its own, and its genes." type="data" format="zip" multiple="true" optional="true" />
    </xml>
    <token name="@CALL_OPTIONS@">
$flag('fdr', $fdr)
$flag('prevalence', $prevalence)
$flag('genes', $genes)
$flag('gene-sets', $gene_sets)
$flag('contig-aliases', $contig_aliases)
#for $each in $variants or []
    $flag('variants', $each)
#end for
    </token>
    <xml name="explain_options">
        <param argument="--window" label="Other places to explain" help="Explain the window there, such as 2:136500000. Separate several with spaces." type="text" optional="true">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--model" label="Trained model" help="A trained model: repeat it for calls at several window sizes. A folder of results has its own." type="data" format="zip" multiple="true" optional="true" />
    </xml>
    <token name="@EXPLAIN_OPTIONS@">
#for $each in str($window or '').split(None)
    $flag('window', $each.strip())
#end for
#for $each in $model or []
    $flag('model', $each)
#end for
    </token>
    <xml name="plot_options">
        <param argument="--genes" label="Genes" help="An annotation, as GFF3, GTF or BED." type="data" format="gff3,gff3.gz,gtf,gtf.gz,bed" optional="true" />
        <param argument="--contig-aliases" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." type="data" format="tabular,csv,txt" optional="true" />
    </xml>
    <token name="@PLOT_OPTIONS@">
$flag('genes', $genes)
$flag('contig-aliases', $contig_aliases)
    </token>
</macros>
