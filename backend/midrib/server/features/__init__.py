"""One folder for each feature. No feature imports another: what two need is in `core`.

`routes.py` loads and authorizes, `schemas.py` has the requests and replies, and `actions.py` does
the work. `jobs.py` declares the feature's jobs, and `NAME_job.py` runs the job NAME.
"""
