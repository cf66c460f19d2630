"""The neural resolvers: the mention-pair network, the guided hybrid and the ranker."""
