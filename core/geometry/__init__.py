"""Plane geometry on whole layers at once, in numpy.

PyQGIS costs tens of microseconds for each operation on each geometry, and a metropolis has
millions. One call on a whole layer, in turn, cannot be cancelled. The tests hold all that is here
to the answers of GEOS.
"""
