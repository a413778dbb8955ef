## Z = bitxor (X, Y)
##
## Bitwise exclusive or, of integers.  One operand may be on the host.
##
## Example:
##   G = gpuArray (uint8 ([12 10]));
##   assert (gather (bitxor (G, 6)), uint8 ([10 12]))

function Z = bitxor (X, Y)
  Z = __switchcl__ ("binary", "bitxor", X, Y);
endfunction
