"""Running a model over recordings as the vehicle would, and reporting how it did."""
