"""The generated ESP-IDF project: boards, budgets and verification."""
