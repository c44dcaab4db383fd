"""Plots of any model. Each takes `ax=`, draws there or on a new figure, and returns the axes."""

from lightlab.lab.plot.lines import curves

__all__ = ["curves"]
