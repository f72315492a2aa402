from libc.stdint cimport int32_t

from usi_engine.core.board.types cimport Tables
from usi_engine.core.network.features cimport CELLS, View

cdef enum:
    MAX_FACTORS = 8
    MAX_TERMS = CELLS + 1
    DENSE_WEIGHT_ONE = 64
    INPUT_LIMIT = 127
    # The output is in units of so many logits, which keeps the weights well inside their range.
    OUTPUT_GAIN = 2


# The rows that a batch has used, each given the next free place.
cdef struct Used:
    int32_t* places  # by row; -1 for none
    int32_t* rows  # by place
    int count
    float* values
    size_t size


# What the optimiser knows of a row of parameters.
cdef struct Progress:
    float decay
    float mean_square
    float steps
    float last_time


cdef struct Fit:
    Tables* tables
    View* views[2]
    size_t width
    int neurons
    # Where each part's rows begin, in the file's order. An output bucket's head is one row: its
    # neurons' biases, then their output weights.
    int bias_rows, dense_rows, policy_rows, policy_half, head_rows
    # A row of weights is the sum of its factors, which are rows of parameters; -1 ends a list.
    int32_t* factors
    float* parameters
    float* velocities
    Progress* progress
    Used weights  # as the engine would have them
    size_t to_gradient  # from such a row to its gradient
    Used gradients  # of the parameters
    float ones[MAX_TERMS]
    float policy_weight
    float inertia
    float epsilon
    # Sums over the samples since they were last read.
    double value_loss, policy_loss, policy_hits, policy_samples


cdef class Workspace:
    cdef Fit fit
    cdef list held


cdef void make_room(Used* used, size_t rows, size_t floats)
