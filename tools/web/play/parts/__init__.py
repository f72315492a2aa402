"""The scripts that the views share."""
