"""`python -m jetpy` is the `jetpy` command."""

from jetpy.cli.main import main

main()
