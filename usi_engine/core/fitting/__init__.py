"""Fitting a network to samples: targets, gradients and the optimiser."""
