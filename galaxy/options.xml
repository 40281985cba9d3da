<!-- Made from the declared options by `make generate`. Edit those, and not this file. -->
<macros>
    <xml name="run_options">
        <param argument="--vcf" type="data" format="vcf,vcf_bgzip,bcf" optional="true" multiple="true" label="Genotypes" help="VCF or BCF files of the same samples, such as one per chromosome." />
        <param argument="--plink" type="data" format="pbed" optional="true" multiple="true" label="Genotypes in PLINK's format" help="In place of --vcf, PLINK's .pgen or .bed files, each with its two tables beside it." />
        <param argument="--samples" type="data" format="tabular,csv,tsv,txt" optional="true" label="Samples and their populations" help="A table of samples and their populations; without it, all are one population." />
        <param argument="--population-column" type="text" optional="true" label="Its column of populations" help="The heading or number of the column of populations in --samples, if unclear; or none.">
            <sanitizer sanitize="false" />
        </param>
        <section name="filters" title="Regions, masks and filters">
            <param argument="--region" type="text" optional="true" label="Regions" help="Read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive). Separate several with spaces.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--min-depth" type="integer" min="0" max="4294967295" value="0" label="Least depth of a call" help="Calls with a lower FORMAT/DP count as missing." />
            <param argument="--min-gq" type="integer" min="0" max="4294967295" value="0" label="Least genotype quality" help="Calls with a lower FORMAT/GQ count as missing." />
            <param argument="--contig-aliases" type="data" format="tabular,csv,txt" optional="true" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." />
            <param argument="--mask" type="data" format="bed,bedgraph,fasta,fasta.gz" optional="true" multiple="true" label="Accessible bases" help="Where genotypes could be called: BED files to keep, or FASTA in which N is inaccessible." />
            <param argument="--mask-keep" type="text" optional="true" label="Values of the mask's accessible rows" help="Which rows of a --mask are accessible, by their further column: such as good, or 10:100.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--exclude" type="data" format="bed" optional="true" multiple="true" label="Stretches to leave out" help="BED files of stretches to leave out." />
            <param argument="--ancestral" type="data" format="fasta,fasta.gz" optional="true" multiple="true" label="Ancestral bases" help="FASTA files of ancestral bases; without them, INFO/AA where the VCF has it." />
            <param argument="--genetic-map" type="data" format="tabular,csv,bedgraph,txt" optional="true" multiple="true" label="Genetic maps" help="Genetic maps, of cumulative cM or of rates." />
            <param argument="--map-columns" type="text" optional="true" label="Headings for the maps' columns" help="Names for a map's columns, such as contig,start,end,cM/Mb; _ skips a column.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--map-contigs" type="text" optional="true" label="The contig of each map" help="The contig of each --genetic-map, in order, if neither its columns nor its name say.">
                <sanitizer sanitize="false" />
            </param>
        </section>
        <param argument="--population" type="text" optional="true" label="Populations to analyse" help="The populations to analyse; by default all that are large enough. Separate several with commas.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--contrast" type="text" optional="true" label="Populations to contrast with" help="A related population to scan against, which finds more and says whether it swept too. A second one gives the population branch statistic. Separate several with commas.">
            <sanitizer sanitize="false" />
        </param>
        <section name="known" title="What you know about the population">
            <param argument="--species" type="text" optional="true" label="Species" help="Take the mean rates of a species in stdpopsim, such as HomSap.">
                <sanitizer sanitize="false" />
            </param>
            <expand macro="demography" />
            <param argument="--demography-columns" type="text" optional="true" label="Headings for that table's columns" help="Names for the columns of a --demography table, such as years,size; _ skips a column.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--generation-time" type="float" min="0" max="1000" optional="true" label="Generation time, in years" help="Years in a generation, for dates and for a history in years; by default that of --species." />
            <param argument="--mutation-rate" type="float" min="0" max="1" optional="true" label="Mutation rate" help="Mutations per base and generation, such as 1.25e-8; gives s and times in generations." />
            <param argument="--recombination-rate" type="float" min="0" max="1" optional="true" label="Recombination rate" help="Crossovers per base and generation, where 1 cM/Mb is 1e-8." />
        </section>
        <param argument="--phased" type="boolean" truevalue="--phased" falsevalue="" label="Use haplotypes" help="Compare haplotypes in place of genotypes; only for data that are phased along whole contigs. Haploids never need it." />
        <param argument="--mispolarisation" type="float" min="0" max="0.5" optional="true" label="Share of ancestral alleles that are wrong" help="The share of ancestral alleles that are wrong, as when the outgroup misleads; 0.02 by default." />
        <param argument="--seed" type="integer" min="0" max="4294967295" value="1" label="Random seed" help="The same seed gives the same results." />
        <param argument="--max-age" type="float" min="0" max="2" optional="true" label="Oldest sweep, in Ne generations" help="The oldest sweeps to look for, in units of Ne generations since they ended; by default 0.5, or a --scenario's. With a lower value, fewer dips in diversity can pass for a sweep." />
        <param argument="--replicates" type="integer" min="1" max="1000000" optional="true" label="Simulations per class" help="Simulations of each class. More give a better classifier and finer q-values, and take longer. By default 1,000, or 4,000 shorter ones for another --architecture." />
        <param argument="--architecture" type="select" label="Classifier" help="The kind of classifier; the default, density, finds the most.">
            <option value="density" selected="true">density: a convolutional network that runs along whole chromosomes, over summary statistics at several scales</option>
            <option value="multiscale">multiscale: a convolutional network over summary statistics at several scales</option>
            <option value="diploshic">diploshic: the convolutional network of diploS/HIC</option>
            <option value="extra-trees">extra-trees: an Extra-Trees classifier</option>
            <option value="bandpass">bandpass: a convolutional network over the SNPs' allele counts, behind band-pass filters</option>
            <option value="exchangeable">exchangeable: a permutation-invariant network over the genotypes (Chan et al. 2018)</option>
        </param>
        <param argument="--classes" type="select" label="Classes" help="What a window can be. 5: a hard or a soft sweep, linked to either, or neutral. 2: a sweep or neutral, with the architectures bandpass and exchangeable only.">
            <option value="5" selected="true">5</option>
            <option value="2">2</option>
        </param>
        <param argument="--bands" type="text" optional="true" label="Bands of allele frequency" help="The ranges of allele frequency that --architecture bandpass looks at: your own, in percent, such as 5-10,45-50; learned in training, which is the default; tuned, the best of several fixed sets; or thesis, which stands for 50-55,65-70,90-95.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--fdr" type="float" min="0" max="1" value="0.05" label="False discovery rate" help="The false discovery rate: the share of reported regions that may be false." />
        <param argument="--prevalence" type="float" min="0" max="1" value="0.01" label="Prevalence of sweeps" help="The share of windows expected to hold a sweep; it changes a window's class, but no probability or q-value." />
        <param argument="--genes" type="data" format="gff3,gff3.gz,gtf,gtf.gz,bed" optional="true" label="Genes" help="The genes, as GFF3, GTF or BED, to name those in each region." />
        <param argument="--gene-sets" type="data" format="tabular,txt" optional="true" label="Gene sets" help="Sets of genes such as pathways, in the GMT format, to test whether sweeps favour them." />
        <param argument="--window-size" type="integer" min="10" max="4294967295" optional="true" label="Window size, in bp" help="The length in bp of the windows that the genome is scanned in. By default it is chosen from the data. Several sizes give one list of regions." />
        <param argument="--scenario" type="data" format="yaml" optional="true" label="Scenario" help="The settings to simulate with, as a file or as paper-constant or paper-mosquito: use them instead of fitting your data." />
        <param argument="--model" type="data" format="zip" optional="true" label="Trained model" help="A trained model: use it instead of training one." />
    </xml>
    <token name="@RUN_OPTIONS@">
#for $each in $linked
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
        <param argument="--vcf" type="data" format="vcf,vcf_bgzip,bcf" optional="true" multiple="true" label="Genotypes" help="VCF or BCF files of the same samples, such as one per chromosome." />
        <param argument="--plink" type="data" format="pbed" optional="true" multiple="true" label="Genotypes in PLINK's format" help="In place of --vcf, PLINK's .pgen or .bed files, each with its two tables beside it." />
        <param argument="--samples" type="data" format="tabular,csv,tsv,txt" optional="true" label="Samples and their populations" help="A table of samples and their populations; without it, all are one population." />
        <param argument="--population-column" type="text" optional="true" label="Its column of populations" help="The heading or number of the column of populations in --samples, if unclear; or none.">
            <sanitizer sanitize="false" />
        </param>
        <section name="filters" title="Regions, masks and filters">
            <param argument="--region" type="text" optional="true" label="Regions" help="Read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive). Separate several with spaces.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--min-depth" type="integer" min="0" max="4294967295" value="0" label="Least depth of a call" help="Calls with a lower FORMAT/DP count as missing." />
            <param argument="--min-gq" type="integer" min="0" max="4294967295" value="0" label="Least genotype quality" help="Calls with a lower FORMAT/GQ count as missing." />
        </section>
        <param argument="--population" type="text" optional="true" label="Populations to analyse" help="The populations to analyse; by default all that are large enough. Separate several with commas.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--contrast" type="text" optional="true" label="Populations to contrast with" help="A related population to scan against, which finds more and says whether it swept too. A second one gives the population branch statistic. Separate several with commas.">
            <sanitizer sanitize="false" />
        </param>
    </xml>
    <token name="@SPLIT_OPTIONS@">
#for $each in $linked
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
        <param argument="--vcf" type="data" format="vcf,vcf_bgzip,bcf" optional="true" multiple="true" label="Genotypes" help="VCF or BCF files of the same samples, such as one per chromosome." />
        <param argument="--plink" type="data" format="pbed" optional="true" multiple="true" label="Genotypes in PLINK's format" help="In place of --vcf, PLINK's .pgen or .bed files, each with its two tables beside it." />
        <param argument="--samples" type="data" format="tabular,csv,tsv,txt" optional="true" label="Samples and their populations" help="A table of samples and their populations; without it, all are one population." />
        <param argument="--population-column" type="text" optional="true" label="Its column of populations" help="The heading or number of the column of populations in --samples, if unclear; or none.">
            <sanitizer sanitize="false" />
        </param>
        <section name="filters" title="Regions, masks and filters">
            <param argument="--region" type="text" optional="true" label="Regions" help="Read only these contigs or stretches, such as 2:134000001-140000000 (1-based, inclusive). Separate several with spaces.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--min-depth" type="integer" min="0" max="4294967295" value="0" label="Least depth of a call" help="Calls with a lower FORMAT/DP count as missing." />
            <param argument="--min-gq" type="integer" min="0" max="4294967295" value="0" label="Least genotype quality" help="Calls with a lower FORMAT/GQ count as missing." />
            <param argument="--contig-aliases" type="data" format="tabular,csv,txt" optional="true" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." />
            <param argument="--mask" type="data" format="bed,bedgraph,fasta,fasta.gz" optional="true" multiple="true" label="Accessible bases" help="Where genotypes could be called: BED files to keep, or FASTA in which N is inaccessible." />
            <param argument="--mask-keep" type="text" optional="true" label="Values of the mask's accessible rows" help="Which rows of a --mask are accessible, by their further column: such as good, or 10:100.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--exclude" type="data" format="bed" optional="true" multiple="true" label="Stretches to leave out" help="BED files of stretches to leave out." />
            <param argument="--ancestral" type="data" format="fasta,fasta.gz" optional="true" multiple="true" label="Ancestral bases" help="FASTA files of ancestral bases; without them, INFO/AA where the VCF has it." />
            <param argument="--genetic-map" type="data" format="tabular,csv,bedgraph,txt" optional="true" multiple="true" label="Genetic maps" help="Genetic maps, of cumulative cM or of rates." />
            <param argument="--map-columns" type="text" optional="true" label="Headings for the maps' columns" help="Names for a map's columns, such as contig,start,end,cM/Mb; _ skips a column.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--map-contigs" type="text" optional="true" label="The contig of each map" help="The contig of each --genetic-map, in order, if neither its columns nor its name say.">
                <sanitizer sanitize="false" />
            </param>
        </section>
        <param argument="--population" type="text" optional="true" label="Population to read" help="The population to read, if --samples lists several.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--records" type="data" format="zip" optional="true" multiple="true" label="Or one population's records, from sweepflow split" help="In place of --vcf, one population's files from split." />
    </xml>
    <token name="@EXTRACT_OPTIONS@">
#for $each in $linked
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
        <param argument="--contrast" type="text" optional="true" label="Populations to contrast with" help="A related population to scan against, which finds more and says whether it swept too. A second one gives the population branch statistic. Separate several with commas.">
            <sanitizer sanitize="false" />
        </param>
        <section name="known" title="What you know about the population">
            <param argument="--species" type="text" optional="true" label="Species" help="Take the mean rates of a species in stdpopsim, such as HomSap.">
                <sanitizer sanitize="false" />
            </param>
            <expand macro="demography" />
            <param argument="--demography-columns" type="text" optional="true" label="Headings for that table's columns" help="Names for the columns of a --demography table, such as years,size; _ skips a column.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--generation-time" type="float" min="0" max="1000" optional="true" label="Generation time, in years" help="Years in a generation, for dates and for a history in years; by default that of --species." />
            <param argument="--mutation-rate" type="float" min="0" max="1" optional="true" label="Mutation rate" help="Mutations per base and generation, such as 1.25e-8; gives s and times in generations." />
            <param argument="--recombination-rate" type="float" min="0" max="1" optional="true" label="Recombination rate" help="Crossovers per base and generation, where 1 cM/Mb is 1e-8." />
        </section>
        <param argument="--phased" type="boolean" truevalue="--phased" falsevalue="" label="Use haplotypes" help="Compare haplotypes in place of genotypes; only for data that are phased along whole contigs. Haploids never need it." />
        <param argument="--mispolarisation" type="float" min="0" max="0.5" optional="true" label="Share of ancestral alleles that are wrong" help="The share of ancestral alleles that are wrong, as when the outgroup misleads; 0.02 by default." />
        <param argument="--seed" type="integer" min="0" max="4294967295" value="1" label="Random seed" help="The same seed gives the same results." />
        <param argument="--max-age" type="float" min="0" max="2" optional="true" label="Oldest sweep, in Ne generations" help="The oldest sweeps to look for, in units of Ne generations since they ended; by default 0.5, or a --scenario's. With a lower value, fewer dips in diversity can pass for a sweep." />
        <param argument="--window-size" type="integer" min="10" max="4294967295" optional="true" label="Window size, in bp" help="The length in bp of the windows that the genome is scanned in." />
        <param argument="--scenario" type="data" format="yaml" optional="true" label="Scenario" help="The settings to simulate with, as a file or as paper-constant or paper-mosquito: adapt them to the data instead of fitting." />
        <param argument="--model" type="data" format="zip" optional="true" label="Trained model" help="A trained model: check that it suits the data, and keep its window size." />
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
        <param argument="--seed" type="integer" min="0" max="4294967295" value="1" label="Random seed" help="The same seed gives the same results." />
        <param argument="--replicates" type="integer" min="1" max="1000000" optional="true" label="Simulations per class" help="Simulations of each class. More give a better classifier and finer q-values, and take longer. By default 1,000, or 4,000 shorter ones for another --architecture." />
        <section name="known" title="What you know about the population">
            <param argument="--species" type="text" optional="true" label="Species" help="Take the mean rates of a species in stdpopsim, such as HomSap.">
                <sanitizer sanitize="false" />
            </param>
            <expand macro="demography" />
            <param argument="--demography-columns" type="text" optional="true" label="Headings for that table's columns" help="Names for the columns of a --demography table, such as years,size; _ skips a column.">
                <sanitizer sanitize="false" />
            </param>
            <param argument="--generation-time" type="float" min="0" max="1000" optional="true" label="Generation time, in years" help="Years in a generation, for dates and for a history in years; by default that of --species." />
            <param argument="--mutation-rate" type="float" min="0" max="1" optional="true" label="Mutation rate" help="Mutations per base and generation, such as 1.25e-8; gives s and times in generations." />
            <param argument="--recombination-rate" type="float" min="0" max="1" optional="true" label="Recombination rate" help="Crossovers per base and generation, where 1 cM/Mb is 1e-8." />
        </section>
        <param argument="--observation" type="data" format="zip" optional="true" label="Observation file" help="The scenario's binary file of masks and missing calls, if it is not beside it." />
        <param argument="--window-size" type="integer" min="10" max="4294967295" optional="true" label="Window size, in bp" help="The length in bp of the windows that the genome is scanned in." />
        <param argument="--scenario" type="data" format="yaml" label="Scenario" help="The settings to simulate with, as a file or as paper-constant or paper-mosquito: such as the file from fit." />
        <param argument="--null" type="boolean" truevalue="--null" falsevalue="" label="Simulate for the null" help="Make the simulations from which `call` counts false peaks, instead of those for training." />
        <param argument="--architecture" type="select" label="Classifier" help="The classifier that is to be trained. Any but the default needs shorter simulations.">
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
        <param argument="--observation" type="data" format="zip" optional="true" label="Observation file" help="The scenario's binary file of masks and missing calls, if it is not beside it." />
        <param argument="--window-size" type="integer" min="10" max="4294967295" optional="true" label="Window size, in bp" help="The length in bp of the windows that the genome is scanned in." />
        <param argument="--scenario" type="data" format="yaml" optional="true" label="Scenario" help="The settings to simulate with, as a file or as paper-constant or paper-mosquito: take the window size and filters from them." />
        <param argument="--model" type="data" format="zip" optional="true" label="Trained model" help="A trained model: make the features that it reads." />
        <param argument="--architecture" type="select" label="Classifier" help="The kind of classifier; the default, density, finds the most.">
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
        <param argument="--seed" type="integer" min="0" max="4294967295" value="1" label="Random seed" help="The same seed gives the same results." />
    </xml>
    <token name="@BALANCE_OPTIONS@">
$flag('seed', $seed)
    </token>
    <xml name="train_options">
        <param argument="--seed" type="integer" min="0" max="4294967295" value="1" label="Random seed" help="The same seed gives the same results." />
        <param argument="--architecture" type="select" label="Classifier" help="The kind of classifier; the default, density, finds the most.">
            <option value="density" selected="true">density: a convolutional network that runs along whole chromosomes, over summary statistics at several scales</option>
            <option value="multiscale">multiscale: a convolutional network over summary statistics at several scales</option>
            <option value="diploshic">diploshic: the convolutional network of diploS/HIC</option>
            <option value="extra-trees">extra-trees: an Extra-Trees classifier</option>
            <option value="bandpass">bandpass: a convolutional network over the SNPs' allele counts, behind band-pass filters</option>
            <option value="exchangeable">exchangeable: a permutation-invariant network over the genotypes (Chan et al. 2018)</option>
        </param>
        <param argument="--classes" type="select" label="Classes" help="What a window can be. 5: a hard or a soft sweep, linked to either, or neutral. 2: a sweep or neutral, with the architectures bandpass and exchangeable only.">
            <option value="5" selected="true">5</option>
            <option value="2">2</option>
        </param>
        <param argument="--bands" type="text" optional="true" label="Bands of allele frequency" help="The ranges of allele frequency that --architecture bandpass looks at: your own, in percent, such as 5-10,45-50; learned in training, which is the default; tuned, the best of several fixed sets; or thesis, which stands for 50-55,65-70,90-95.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--test" type="data" format="zip" optional="true" label="Other simulations to test on" help="features, or such a folder, to test on instead of a part of the training set." />
    </xml>
    <token name="@TRAIN_OPTIONS@">
$flag('seed', $seed)
$flag('architecture', $architecture)
$flag('classes', $classes)
$flag('bands', $bands)
$flag('test', $test)
    </token>
    <xml name="predict_options">
        <param argument="--model" type="data" format="zip" label="Trained model" help="A trained model: from train." />
    </xml>
    <token name="@PREDICT_OPTIONS@">
$flag('model', $model)
    </token>
    <xml name="rank_options">
        <param argument="--observation" type="data" format="zip" optional="true" label="Observation file" help="The scenario's binary file of masks and missing calls, if it is not beside it." />
        <param argument="--seed" type="integer" min="0" max="4294967295" value="1" label="Random seed" help="The same seed gives the same results." />
        <param argument="--replicates" type="integer" min="1" max="1000000" optional="true" label="Simulations per class" help="Simulations of each class. More give a better classifier and finer q-values, and take longer. By default 1,000, or 4,000 shorter ones for another --architecture." />
        <param argument="--genotypes" type="data" format="zip" multiple="true" label="Genotypes from sweepflow extract" help="The files from extract that were scanned, and those of any contrast." />
        <param argument="--scenario" type="data" format="yaml" label="Scenario" help="The settings to simulate with, as a file or as paper-constant or paper-mosquito: those that were fitted to the genotypes." />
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
        <param argument="--fdr" type="float" min="0" max="1" value="0.05" label="False discovery rate" help="The false discovery rate: the share of reported regions that may be false." />
        <param argument="--prevalence" type="float" min="0" max="1" value="0.01" label="Prevalence of sweeps" help="The share of windows expected to hold a sweep; it changes a window's class, but no probability or q-value." />
        <param argument="--genes" type="data" format="gff3,gff3.gz,gtf,gtf.gz,bed" optional="true" label="Genes" help="The genes, as GFF3, GTF or BED, to name those in each region." />
        <param argument="--gene-sets" type="data" format="tabular,txt" optional="true" label="Gene sets" help="Sets of genes such as pathways, in the GMT format, to test whether sweeps favour them." />
        <param argument="--contig-aliases" type="data" format="tabular,csv,txt" optional="true" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." />
        <param argument="--variants" type="data" format="zip" optional="true" multiple="true" label="Ranked variants, from sweepflow rank" help="A file from rank, for each window size. A folder of results has its own, and its genes." />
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
        <param argument="--window" type="text" optional="true" label="Other places to explain" help="Explain the window there, such as 2:136500000. Separate several with spaces.">
            <sanitizer sanitize="false" />
        </param>
        <param argument="--model" type="data" format="zip" optional="true" multiple="true" label="Trained model" help="A trained model: repeat it for calls at several window sizes. A folder of results has its own." />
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
        <param argument="--genes" type="data" format="gff3,gff3.gz,gtf,gtf.gz,bed" optional="true" label="Genes" help="The genes, as GFF3, GTF or BED, to name those in each region." />
        <param argument="--contig-aliases" type="data" format="tabular,csv,txt" optional="true" label="Other names of the contigs" help="A table with all the names of one contig in a row, if files name them differently." />
    </xml>
    <token name="@PLOT_OPTIONS@">
$flag('genes', $genes)
$flag('contig-aliases', $contig_aliases)
    </token>
</macros>
