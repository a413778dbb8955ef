## A = zeros (M, N, ..., "like", G)
##
## Zeros on the device of G, in its class.
##
## Example:
##   A = zeros (1, 3, "like", gpuArray (single (1)));
##   assert (gather (A), single ([0 0 0]))

function A = zeros (varargin)
  A = __switchcl__ ("like", "zeros", varargin{:});
endfunction
