"""The store, the pointer and the workers."""
