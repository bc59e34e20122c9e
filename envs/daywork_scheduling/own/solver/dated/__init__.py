"""The search for the best dated roster, and for the least repair of a published one."""
