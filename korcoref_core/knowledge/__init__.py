"""The pages of a knowledge base: where they come from, their names and their terms."""
