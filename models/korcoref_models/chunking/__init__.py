"""Chunks: runs of morphemes that act as one content or function word."""
