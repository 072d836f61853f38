"""The Router Rules kernel for processors with AVX2 and BMI2."""

include "_calls.pxi"
