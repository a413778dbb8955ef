## A = Inf (M, N, ..., "like", G)
##
## Infinities on the device of G, in its class.
##
## Example:
##   A = Inf (1, 3, "like", gpuArray (single (1)));
##   assert (gather (A), Inf (1, 3, "single"))

function A = Inf (varargin)
  A = __switchcl__ ("like", "Inf", varargin{:});
endfunction
