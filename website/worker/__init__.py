"""The Python that runs inside `yokai-engine.js`. It serves a GUI's lines, or our own page."""
