"""One fit: the points become a QR factor, the factor a problem, and the problem a solution."""
