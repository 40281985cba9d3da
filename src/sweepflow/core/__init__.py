"""What every other folder shares: genotypes, intervals, histories, rates, classes and errors."""
