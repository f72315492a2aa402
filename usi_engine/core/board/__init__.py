"""Positions, attacks and moves. `types.pxd` explains how squares, pieces and moves are numbered."""
