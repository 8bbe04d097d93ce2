"""Other renderers, drawing jetpy's scenes for the benchmarks."""
