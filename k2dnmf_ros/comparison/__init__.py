"""The paper's comparison of methods. The node and the model file know nothing of it."""
