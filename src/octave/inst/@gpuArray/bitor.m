## Z = bitor (X, Y)
##
## Bitwise or, of integers.  One operand may be on the host.
##
## Example:
##   G = gpuArray (uint8 ([12 10]));
##   assert (gather (bitor (G, 6)), uint8 ([14 14]))

function Z = bitor (X, Y)
  Z = __switchcl__ ("binary", "bitor", X, Y);
endfunction
