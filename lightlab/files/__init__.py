"""Reading meshes, scenes and measured materials."""
