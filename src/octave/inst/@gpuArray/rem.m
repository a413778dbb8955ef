## Z = rem (X, Y)
##
## The remainder with the sign of X.  One operand may be on the host.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (rem (-G, 3)), single ([-1 -2; 0 -2]))

function Z = rem (X, Y)
  Z = __switchcl__ ("binary", "rem", X, Y);
endfunction
