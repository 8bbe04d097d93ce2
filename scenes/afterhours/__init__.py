"""afterhours"""
