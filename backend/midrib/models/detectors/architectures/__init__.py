"""The detectors' architectures. Each has a file named after its model, with `ARCHITECTURE`."""
