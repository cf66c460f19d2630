"""`korcoref train TASK`: one module per task."""

COMMANDS = {
    "vectors": "extract Kiwi's morpheme vectors",
    "gazetteer": "index the page titles of Wikipedia",
    "analysis": "the encoder, with its named-entity and parsing heads",
    "spacing": "a word-spacing model",
    "chunks": "the chunker",
    "stack-pointer": "a stack-pointer parser, over eojeols or chunks",
    "mentions": "a BIO mention tagger",
    "resolver": "the ranker, or the mention-pair network alone or guided by the sieves",
    "linker": "the entity linker",
}
