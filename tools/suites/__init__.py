"""The logic of `yokai suite`, and the suites that come with it."""
