"""`korcoref kb`."""

COMMANDS = {"build": "build a knowledge base from a Wikipedia dump or from JSON lines"}
