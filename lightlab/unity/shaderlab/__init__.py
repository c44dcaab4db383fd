"""ShaderLab, the language around the programs: properties, passes and render state."""
