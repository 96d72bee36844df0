"""The steps that build a release's zip, which `release_job.py` runs."""
