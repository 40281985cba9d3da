"""The structured-coalescent sweep simulator."""
