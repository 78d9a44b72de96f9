"""What a referee asks for: effects, importance, sensitivity, rules and a proof of optimality."""
