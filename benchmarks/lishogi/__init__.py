"""Games through a mock of lishogi's Bot API, on the loopback interface."""
