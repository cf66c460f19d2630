"""The sentence encoder, with its named-entity and parsing heads."""
