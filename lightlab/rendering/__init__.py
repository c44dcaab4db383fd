"""From a scene, through passes and the C rasterizer, to a frame."""
