"""Trains the encoder, from labels and then by self-training."""
