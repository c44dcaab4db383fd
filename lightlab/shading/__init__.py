"""Traced values, the graph they form, its compiler, and what a graph can look up."""

from lightlab.shading import dispatch as dispatch
