"""The logic of `yokai tune`: SPSA over any engine's options."""
