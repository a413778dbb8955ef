## A = NaN (M, N, ..., "like", G)
##
## NaN on the device of G, in its class.
##
## Example:
##   A = NaN (1, 3, "like", gpuArray (single (1)));
##   assert (gather (A), NaN (1, 3, "single"))

function A = NaN (varargin)
  A = __switchcl__ ("like", "NaN", varargin{:});
endfunction
