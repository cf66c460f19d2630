"""Trains the encoder: a large teacher learns from text and labels, and the small encoder from it."""
