"""TensorFlow and Keras, started quietly and set up so that a seed fixes every result."""

import os

os.environ["KERAS_BACKEND"] = "tensorflow"
os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")
os.environ.setdefault("TF_ENABLE_ONEDNN_OPTS", "0")

import keras
import tensorflow as tf

__all__ = ["keras", "tf"]

# The number of threads changes the order of sums, so it cannot follow --threads. A second one
# would spend most of its time waiting, since the networks are small.
_THREADS = 1

tf.config.threading.set_intra_op_parallelism_threads(_THREADS)
tf.config.threading.set_inter_op_parallelism_threads(1)
tf.config.experimental.enable_op_determinism()
