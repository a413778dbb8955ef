## A = ones (M, N, ..., "like", G)
##
## Ones on the device of G, in its class.
##
## Example:
##   A = ones (1, 3, "like", gpuArray (single (1)));
##   assert (gather (A), single ([1 1 1]))

function A = ones (varargin)
  A = __switchcl__ ("like", "ones", varargin{:});
endfunction
