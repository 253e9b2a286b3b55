"""What all parts agree on: papers, names, markup, settings, the store and search."""
