"""What Unity gives every shader: its variables, functions, macros and stock shaders."""
