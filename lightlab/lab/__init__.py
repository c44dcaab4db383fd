"""Plots, comparisons, verdicts, fits, widgets and sweeps, for any model."""
