"""The search for mates by checks alone."""
