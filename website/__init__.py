"""The static site: the engine as a Web Worker, and the playing page on it. It is not installed."""
