## S = cumprod (G, DIM)
##
## Running products along a dimension.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (cumprod (G)), single ([1 5; 3 10]))

function S = cumprod (varargin)
  S = __switchcl__ ("reduce", "cumprod", varargin{:});
endfunction
