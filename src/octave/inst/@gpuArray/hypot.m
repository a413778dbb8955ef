## H = hypot (X, Y, ...)
##
## The root of the sum of squares, without overflow.
##
## Example:
##   assert (gather (hypot (gpuArray (single (3)), 4)), single (5), 1e-6)

function H = hypot (X, Y, varargin)
  if (isgpuarray (X) || isgpuarray (Y))
    H = __switchcl__ ("binary", "hypot", X, Y);
  else
    H = hypot (X, Y);
  endif
  if (nargin > 2)
    H = hypot (H, varargin{:});
  endif
endfunction
