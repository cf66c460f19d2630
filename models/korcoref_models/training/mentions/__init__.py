"""Trains and scores the BIO mention tagger."""
