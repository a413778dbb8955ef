## [M, INDEX] = min (G, [], DIM)
## M = min (G, H)
##
## The least elements along a dimension, or of two arrays.  NaN is passed over.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (min (G)), single ([1 2]))

function varargout = min (varargin)
  if (nargin == 2 && nargout < 2)
    varargout = {__switchcl__("binary", "min", varargin{:})};
  else
    [varargout{1:max (nargout, 1)}] = __switchcl__ ("reduce", "min", varargin{:});
  endif
endfunction
