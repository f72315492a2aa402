"""What each way of building the project costs, and how fast its engine is."""
