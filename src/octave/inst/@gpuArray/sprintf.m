## TEXT = sprintf (TEMPLATE, ...)
##
## Gather the arguments, and format them.
##
## Example:
##   assert (sprintf ("%d,", gpuArray (1:2)), "1,2,")

function varargout = sprintf (varargin)
  [varargin{:}] = gather (varargin{:});
  [varargout{1:nargout}] = sprintf (varargin{:});
endfunction
