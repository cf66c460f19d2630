"""Word spacing: a B or I tag for each character, where B opens an eojeol."""
