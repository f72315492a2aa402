"""Where independent tasks run, and how an executor is kept busy."""
