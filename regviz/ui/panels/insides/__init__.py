"""The gestures and buttons of each `Inside`, in a file named by its value."""
