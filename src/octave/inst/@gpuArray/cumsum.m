## S = cumsum (G, DIM, TYPE)
##
## Running sums along a dimension.  TYPE is "native" or "double", as on the host.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (cumsum (G)), single ([1 5; 4 7]))

function S = cumsum (varargin)
  S = __switchcl__ ("reduce", "cumsum", varargin{:});
endfunction
