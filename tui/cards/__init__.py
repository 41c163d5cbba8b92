"""Planning and building cards. Nothing here is imported until the board is opened."""
