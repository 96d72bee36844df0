"""Attention checks: tiles whose skeleton was spoiled by code, to see who looks at a grid."""
