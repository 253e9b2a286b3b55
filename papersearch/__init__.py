"""What all parts agree on: papers, names, markup, settings, the store and search."""

from papersearch import released

released.install()
