"""Links entities to the pages of a knowledge base."""
