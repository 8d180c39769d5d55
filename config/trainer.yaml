# The trainer's parameters, at their defaults. Relative paths start from the working directory.
/**:
  ros__parameters:
    # Recordings that show the target throughout, and that never do: ["run1", "run2"].
    # ROS cannot read an empty list, so [""] stands for none.
    target: [""]
    background: [""]
    # Or a CSV file with the columns recording,start,end,label.
    labels: ""
    # The image topic; needed only if a bag has several cameras.
    topic: ""
    # The model file to write. Required.
    output: ""

    # default, or paper for the method as published.
    preset: default
    # Judge by likeness to the target frames alone. Needs no background, and is much weaker.
    target_only: false
    # Keep a model even if its classes do not separate.
    force: false
    # The part of the frame to use: left, top, right, bottom. Write each with a decimal point.
    crop: [0.0, 0.0, 1.0, 1.0]
    # Move the threshold to meet this held-out rate; 0 keeps the standard threshold.
    false_alarm_rate: 0.0
    # Samples per second taken from the recordings.
    rate: 4.0
    seed: 0

    # The sizes of the factorisation (L, p, q) and its steps; 0 for the preset's own.
    landmarks: 0
    column_rank: 0
    row_rank: 0
    iterations: 0
