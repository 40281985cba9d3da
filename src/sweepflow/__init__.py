"""Find hard and soft selective sweeps in a population's VCF."""

__version__ = "0.1.0"
