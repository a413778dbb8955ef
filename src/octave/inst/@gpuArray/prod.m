## S = prod (G, DIM, TYPE)
##
## Products along a dimension.  TYPE is "native" or "double", as on the host.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (prod (G)), single ([3 10]))

function S = prod (varargin)
  S = __switchcl__ ("reduce", "prod", varargin{:});
endfunction
