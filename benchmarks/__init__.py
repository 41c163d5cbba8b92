"""Run each from the checkout: uv run python -m benchmarks.NAME"""
