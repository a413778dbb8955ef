## Z = atan2 (X, Y)
##
## The angle of the point (Y, X).  One operand may be on the host.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (atan2 (G, G)), ones (2, "single") * pi / 4, 1e-6)

function Z = atan2 (X, Y)
  Z = __switchcl__ ("binary", "atan2", X, Y);
endfunction
