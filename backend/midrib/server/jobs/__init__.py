"""How work gets to a worker. This layer knows no particular kind of job."""
