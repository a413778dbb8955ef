## [M, INDEX] = max (G, [], DIM)
## M = max (G, H)
##
## The greatest elements along a dimension, or of two arrays.  NaN is passed over.
##
## Example:
##   G = gpuArray (single ([1 5; 3 2]));
##   assert (gather (max (G)), single ([3 5]))

function varargout = max (varargin)
  if (nargin == 2 && nargout < 2)
    varargout = {__switchcl__("binary", "max", varargin{:})};
  else
    [varargout{1:max (nargout, 1)}] = __switchcl__ ("reduce", "max", varargin{:});
  endif
endfunction
