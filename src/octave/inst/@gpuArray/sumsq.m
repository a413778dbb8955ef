## S = sumsq (G, DIM)
##
## Sums of squared magnitudes along a dimension.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (sumsq (G)), single ([10 29]))

function S = sumsq (varargin)
  S = __switchcl__ ("reduce", "sumsq", varargin{:});
endfunction
