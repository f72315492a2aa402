"""The evaluation: features, accumulators and the vector loops."""
