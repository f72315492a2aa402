"""USI, UCI and XBoard's CECP: text in, text out, and the engine's only I/O."""
