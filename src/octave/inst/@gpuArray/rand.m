## A = rand (M, N, ..., "like", G)
##
## Uniform numbers in [0, 1), which the state of Octave's rand decides, on the
## device of G, in its class.
##
## Example:
##   A = rand (1, 3, "like", gpuArray (single (1)));
##   assert (all (gather (A) < 1))

function A = rand (varargin)
  A = __switchcl__ ("like", "rand", varargin{:});
endfunction
