"""Trains the encoder, from labels, by self-training, and by distillation."""
