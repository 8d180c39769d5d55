"""`k2dnmf_ros.train` and `k2dnmf_ros.evaluate`: the commands as functions, for a notebook."""
