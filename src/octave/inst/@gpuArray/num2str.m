## TEXT = num2str (G, ...)
##
## Gather G, and write it as text.
##
## Example:
##   assert (num2str (gpuArray (1.5)), "1.5")

function varargout = num2str (varargin)
  [varargin{:}] = gather (varargin{:});
  [varargout{1:nargout}] = num2str (varargin{:});
endfunction
