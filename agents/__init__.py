"""Roles, what they take and give, and the back ends that play them."""
