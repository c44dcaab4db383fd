"""Meshes, materials, lights and cameras: plain data."""
