"""From labelled footage to a model, with figures from held-out stretches of time."""
