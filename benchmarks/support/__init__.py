"""What the benchmarks share: shapes, simulated people and large sites."""
