## A = eye (M, N, ..., "like", G)
##
## An identity matrix on the device of G, in its class.
##
## Example:
##   A = eye (1, 3, "like", gpuArray (single (1)));
##   assert (gather (A), single ([1 0 0]))

function A = eye (varargin)
  A = __switchcl__ ("like", "eye", varargin{:});
endfunction
