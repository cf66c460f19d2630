"""Runs the graph on this machine or on a cluster."""
