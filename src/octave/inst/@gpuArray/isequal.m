## TF = isequal (A, B, ...)
##
## Gather the arguments, and compare them.  TF is on the host.
##
## Example:
##   assert (isequal (gpuArray (1:2), 1:2))

function varargout = isequal (varargin)
  [varargin{:}] = gather (varargin{:});
  [varargout{1:nargout}] = isequal (varargin{:});
endfunction
