"""How work gets to a worker. It knows no particular kind of job."""
