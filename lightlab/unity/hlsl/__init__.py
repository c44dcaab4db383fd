"""Cg and HLSL: from text to the expression graph."""
