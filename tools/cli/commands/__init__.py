"""One module for each subcommand, which defines `command`."""
