"""Reads datasets as people have them: `discovery` finds the samples, and `targets` decodes one."""
