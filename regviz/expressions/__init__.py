"""The one small language of columns, filters, bases and formulas. It is evaluated node by node, never run as code."""
