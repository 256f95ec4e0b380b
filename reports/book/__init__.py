"""The book of edge cases: a static site, from the plain documents in `documents`."""
