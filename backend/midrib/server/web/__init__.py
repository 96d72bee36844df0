"""What every route needs of HTTP. It knows no feature."""
