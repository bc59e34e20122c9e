"""Users' own task lists: reading, solving and checking them."""
