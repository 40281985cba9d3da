"""Why a model gives a frame its class."""
