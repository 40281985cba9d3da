"""The classifiers by name, and the arrays of features that each of them reads."""

DEFAULT_ARCHITECTURE = "multiscale"

ARRAYS = {
    "multiscale": ("statistics", "bins", "spans", "recombination"),
    "diploshic": ("normalised",),
    "extra-trees": ("normalised",),
}
