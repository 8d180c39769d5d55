"""From a frame to columns, features, a matching degree and a flag; the model and its file."""
