"""Runs the graph as Dynamo has captured it."""

# /// target
# [eager]
# stage = "capture"
# devices = ["cpu"]
# ///
