"""chapel"""
