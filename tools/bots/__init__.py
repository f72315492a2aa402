"""A bot's own side of the pipe. It needs only `notation`, so it starts quickly, in any sandbox."""
