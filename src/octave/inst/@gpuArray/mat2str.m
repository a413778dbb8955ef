## TEXT = mat2str (G, ...)
##
## Gather G, and write it as an expression.
##
## Example:
##   assert (mat2str (gpuArray (1:2)), "[1 2]")

function varargout = mat2str (varargin)
  [varargin{:}] = gather (varargin{:});
  [varargout{1:nargout}] = mat2str (varargin{:});
endfunction
