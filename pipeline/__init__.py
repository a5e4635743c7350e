"""Recipes, the pipeline graph, its runner and the command line."""
