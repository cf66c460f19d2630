"""The recipes behind `korcoref train`."""
