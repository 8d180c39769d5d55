"""The labelling page: its editing logic, its pictures, its training, and a thin server."""
