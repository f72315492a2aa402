"""The `yokai` command, the match runner and the network trainer."""
