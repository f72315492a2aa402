"""What setup.py needs to compile the core. It is not installed."""
