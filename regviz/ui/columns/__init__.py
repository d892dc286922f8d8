"""Choosing what a table’s columns are for: from an axis title, the left column, the Data menu or its panel."""
