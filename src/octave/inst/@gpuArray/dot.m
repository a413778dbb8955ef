## D = dot (X, Y, DIM)
##
## Sums of conj (X) .* Y, over two vectors or along a dimension.
##
## Example:
##   assert (gather (dot (gpuArray (single (1:3)), [1; 0; 2])), single (7))

function D = dot (X, Y, varargin)
  if (nargin == 2 && isvector (X) && isvector (Y))
    X = X(:);
    Y = Y(:);
  endif
  if (! size_equal (X, Y))
    error ("switchcl:argument", "switchcl: argument: dot: sizes of X and Y must match");
  elseif (! (isfloat (X) && isfloat (Y)))
    error ("switchcl:unsupported", "switchcl: unsupported: dot takes single or double arrays");
  elseif (isempty (X))
    D = zeros (size (dot (gather (X), gather (Y), varargin{:})), "like", X .* Y);
  else
    D = sum (conj (X) .* Y, varargin{:});
  endif
endfunction
