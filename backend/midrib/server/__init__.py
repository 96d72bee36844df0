"""The web server. Each feature has a folder in `features`, and builds on the other packages."""
