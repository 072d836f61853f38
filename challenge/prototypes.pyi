# This module is for Cython: see prototypes.pxd. The Python forms are in the package itself.
