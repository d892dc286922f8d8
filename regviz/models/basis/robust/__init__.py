"""The absolute, quantile and Huber losses, minimised exactly, for many training sets at once."""
