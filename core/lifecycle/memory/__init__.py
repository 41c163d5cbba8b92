"""What a project has learnt, kept under .rstack/memory and quoted to later agents."""
