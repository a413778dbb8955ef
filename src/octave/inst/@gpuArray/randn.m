## A = randn (M, N, ..., "like", G)
##
## Normal numbers, which the state of Octave's rand decides, on the device of G, in
## its class.
##
## Example:
##   A = randn (1, 3, "like", gpuArray (single (1)));
##   assert (all (isfinite (gather (A))))

function A = randn (varargin)
  A = __switchcl__ ("like", "randn", varargin{:});
endfunction
