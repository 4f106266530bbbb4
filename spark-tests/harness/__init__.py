"""Runs programs and their rewrites on real Spark."""
