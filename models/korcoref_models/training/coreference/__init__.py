"""Trains the neural resolvers."""
