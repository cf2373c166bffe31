"""What runs a script and watches it, for all the jobs."""
