"""The document, Korean linguistics and scoring. Imports neither torch nor Beam."""
