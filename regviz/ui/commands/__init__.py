"""Menus, toolbar and shortcuts, declared once."""
