"""C that touches hardware, board files and project templates."""
