## S = sum (G, DIM, TYPE)
##
## Sums along a dimension.  TYPE is "native" or "double", as on the host.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (sum (G, 2)), single ([6; 5]))

function S = sum (varargin)
  S = __switchcl__ ("reduce", "sum", varargin{:});
endfunction
