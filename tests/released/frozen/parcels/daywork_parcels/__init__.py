"""A small environment in a package of its own: write the check digit on each parcel."""
