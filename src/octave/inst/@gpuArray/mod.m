## Z = mod (X, Y)
##
## The remainder with the sign of Y.  One operand may be on the host.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (mod (-G, 3)), single ([2 1; 0 1]))

function Z = mod (X, Y)
  Z = __switchcl__ ("binary", "mod", X, Y);
endfunction
