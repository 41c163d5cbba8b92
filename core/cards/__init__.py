"""Cards: planning, the loop, the gate and the hand-back."""
