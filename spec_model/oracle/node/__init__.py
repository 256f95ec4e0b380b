"""Node's choices, and the explanations of its orders."""
