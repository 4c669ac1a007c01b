"""Rubrics: what each exercise's log must hold. docs/rubrics.md describes the format."""
