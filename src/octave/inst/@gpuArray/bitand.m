## Z = bitand (X, Y)
##
## Bitwise and, of integers.  One operand may be on the host.
##
## Example:
##   G = gpuArray (uint8 ([12 10]));
##   assert (gather (bitand (G, 6)), uint8 ([4 2]))

function Z = bitand (X, Y)
  Z = __switchcl__ ("binary", "bitand", X, Y);
endfunction
