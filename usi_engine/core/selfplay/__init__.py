"""Training data: self-play games, their samples, and batches of them."""
