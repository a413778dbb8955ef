## C = cat (DIM, A, B, ...)
##
## Join arrays along a dimension.  Some may be on the host.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (size (cat (3, G, G)), [2 2 2])

function C = cat (dimension, varargin)
  C = __switchcl__ ("join", dimension, false, varargin{:});
endfunction
