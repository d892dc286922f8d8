"""Timings beside the peers. Run with `python3 packaging/launch.py benchmark`; pytest collects nothing here."""
