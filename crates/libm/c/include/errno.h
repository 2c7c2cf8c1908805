// CORE-MATH includes this. tailor sets errno itself, from the result.
