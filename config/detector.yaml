# The detector's parameters, at their defaults. `/**` makes them apply under any node name or
# namespace. All of them can also be changed while it runs, with `ros2 param set`.
/**:
  ros__parameters:
    # Path of the model file. Give it here, or as the launch argument `model`.
    model: ""
    # Name of the target to follow, such as "gate". Empty follows whichever scores highest.
    target: ""
    # Samples per second.
    rate: 4.0
    # Target if the matching degree is at least this. Raise it for fewer false alarms.
    control_limit: 0.8
    # Samples in a row that raise the flag, and that drop it.
    confirm_frames: 2
    release_frames: 2
    # Seconds without a usable frame before the detector is blind and the flag drops.
    frame_timeout: 1.0
    # Seconds of an unchanging picture before the camera counts as frozen. 0 switches the check
    # off, for a simulator without sensor noise.
    freeze_timeout: 2.25
    # auto follows the camera; or reliable, best_effort.
    reliability: auto
    # false drops the flag and the image subscription.
    enabled: true
