"""The one small language of columns and filters. It is parsed and evaluated node by node, and never run as code."""
