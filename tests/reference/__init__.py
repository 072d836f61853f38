"""The rules again, in plain and slow Python, to hold the kernels against."""
