"""After the cards: security review, documentation, assessment and the signed release."""
