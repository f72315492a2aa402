"""Starting XBoard with our engine. The `.xop` files also work alone: `xboard @FILE`."""
