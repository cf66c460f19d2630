"""The output folder: its tables, manifest and commits. Imports no Beam."""
