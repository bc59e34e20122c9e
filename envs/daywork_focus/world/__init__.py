"""The student's days, and the rules by which they unfold."""
