"""Differential tests of the tensq binary. README.md describes them."""
