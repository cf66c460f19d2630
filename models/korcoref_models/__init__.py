"""Networks, training, shipped weights, the stage list and the Resolver. Imports no Beam."""
