"""What authors build."""
