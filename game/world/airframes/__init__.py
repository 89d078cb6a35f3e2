"""Aircraft types: their files and their meshes."""
