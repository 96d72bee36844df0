"""Releases: frozen, citable versions of a dataset's GT. `release_job.py` builds one."""
